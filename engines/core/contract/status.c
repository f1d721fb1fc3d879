#include "crosstls/engine.h"
#include "hash/secrets.h"

const char *engine_status_text(engine_status status)
{
    static const char *const texts[] = {
        [ENGINE_OK] = "success",
        [ENGINE_ERROR_ARGUMENT] = "a required argument is NULL or out of range",
        [ENGINE_ERROR_MEMORY] = "out of memory",
        [ENGINE_ERROR_BACKEND] = "no back end of that name runs on this CPU",
        [ENGINE_ERROR_KEY_LENGTH] = "the key has the wrong length for its parameter set",
        [ENGINE_ERROR_KEY] = "the key is not canonical, or its parts do not belong together",
        [ENGINE_ERROR_NO_SECRET] = "this needs a secret key",
        [ENGINE_ERROR_LENGTH] = "the signature or ciphertext has the wrong length",
        [ENGINE_ERROR_SIGNATURE] = "the signature does not verify",
        [ENGINE_ERROR_RANDOMNESS] = "the system gave no random bytes",
        [ENGINE_ERROR_CONTEXT_LENGTH] = "the context has more than 255 bytes",
        [ENGINE_ERROR_DIGEST_LENGTH] = "the digest has the wrong length for its hash function",
        [ENGINE_ERROR_UNSUPPORTED] = "the parameter set has no such operation or feature",
        [ENGINE_ERROR_STREAM] = "the input could not be read, or the output written",
        [ENGINE_ERROR_FAULT] = "the signature just made did not verify",
        [ENGINE_ERROR_NAME] = "no parameter set has that name",
        [ENGINE_ERROR_IN_USE] = "another thread is signing with this stateful key",
        [ENGINE_ERROR_CIPHERTEXT] = "the ciphertext is malformed",
    };
    return (size_t)status < sizeof texts / sizeof *texts ? texts[status] : "unknown status";
}

void engine_wipe(void *memory, size_t length)
{
    cthash_wipe(memory, length);
}
