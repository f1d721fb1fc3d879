#include "cross.h"
#include "hash/secrets.h"

const char *cross_status_text(cross_status status)
{
    static const char *const texts[] = {
        [CROSS_OK] = "success",
        [CROSS_ERROR_ARGUMENT] =
            "a required argument is NULL, or the digest is that of a failed message",
        [CROSS_ERROR_MEMORY] = "out of memory",
        [CROSS_ERROR_BACKEND] = "CROSS_BACKEND names no back end that runs on this CPU",
        [CROSS_ERROR_KEY_LENGTH] = "the key has the wrong length for its parameter set",
        [CROSS_ERROR_KEY_ENCODING] = "the public key is not canonical",
        [CROSS_ERROR_NO_SECRET] = "signing needs a secret key",
        [CROSS_ERROR_SIGNATURE_LENGTH] = "the signature has the wrong length for its parameter set",
        [CROSS_ERROR_SIGNATURE] = "the signature does not verify",
        [CROSS_ERROR_RANDOMNESS] = "the system gave no random bytes",
        [CROSS_ERROR_NOT_PREPARED] = "there is no prepared commitment to finish",
        [CROSS_ERROR_IN_USE] = "another thread is using the prepared commitment",
        [CROSS_ERROR_UNSUPPORTED] =
            "this system cannot hide prepared commitments from forked children",
        [CROSS_ERROR_STREAM] = "the signature could not be read or written",
        [CROSS_ERROR_MATRIX] = "the expanded matrix is of another key, parameter set or format",
        [CROSS_ERROR_LEFT_OUT] = "this build leaves the parameter set out",
    };
    return (size_t)status < sizeof texts / sizeof *texts ? texts[status] : "unknown status";
}

void cross_wipe(void *memory, size_t length)
{
    cthash_wipe(memory, length);
}
