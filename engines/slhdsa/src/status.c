#include "hash/secrets.h"
#include "slhdsa.h"

const char *slhdsa_status_text(slhdsa_status status)
{
    static const char *const texts[] = {
        [SLHDSA_OK] = "success",
        [SLHDSA_ERROR_ARGUMENT] = "a required argument is NULL or out of range",
        [SLHDSA_ERROR_MEMORY] = "out of memory",
        [SLHDSA_ERROR_BACKEND] =
            "SLHDSA_BACKEND or the key's options name no back end that runs on this CPU",
        [SLHDSA_ERROR_KEY_LENGTH] = "the key has the wrong length for its parameter set",
        [SLHDSA_ERROR_KEY_MISMATCH] = "the secret key's root does not belong to its seeds",
        [SLHDSA_ERROR_NO_SECRET] = "this needs a secret key",
        [SLHDSA_ERROR_SIGNATURE_LENGTH] =
            "the signature has the wrong length for its parameter set",
        [SLHDSA_ERROR_SIGNATURE] = "the signature does not verify",
        [SLHDSA_ERROR_RANDOMNESS] = "the system gave no random bytes",
        [SLHDSA_ERROR_CONTEXT_LENGTH] = "the context has more than 255 bytes",
        [SLHDSA_ERROR_DIGEST_LENGTH] = "the digest has the wrong length for its hash function",
        [SLHDSA_ERROR_ENCODING] =
            "SPHINCS+ and the internal encoding take no context and no pre-hash",
        [SLHDSA_ERROR_MASKING] = "only the SHAKE sets can be masked",
        [SLHDSA_ERROR_FAULT] = "the signature just made did not verify",
        [SLHDSA_ERROR_STREAM] = "the signature's reader or writer, or the message's source, failed",
    };
    return (size_t)status < sizeof texts / sizeof *texts ? texts[status] : "unknown status";
}

void slhdsa_wipe(void *memory, size_t length)
{
    cthash_wipe(memory, length);
}
