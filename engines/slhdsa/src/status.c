#include "hash/secrets.h"
#include "slhdsa.h"

const char *slhdsa_status_text(slhdsa_status status)
{
    switch (status) {
    case SLHDSA_OK:
        return "success";
    case SLHDSA_ERROR_ARGUMENT:
        return "a required argument is NULL or out of range";
    case SLHDSA_ERROR_MEMORY:
        return "out of memory";
    case SLHDSA_ERROR_BACKEND:
        return "SLHDSA_BACKEND or the key's options name no back end that runs on this CPU";
    case SLHDSA_ERROR_KEY_LENGTH:
        return "the key has the wrong length for its parameter set";
    case SLHDSA_ERROR_KEY_MISMATCH:
        return "the secret key's root does not belong to its seeds";
    case SLHDSA_ERROR_NO_SECRET:
        return "this needs a secret key";
    case SLHDSA_ERROR_SIGNATURE_LENGTH:
        return "the signature has the wrong length for its parameter set";
    case SLHDSA_ERROR_SIGNATURE:
        return "the signature does not verify";
    case SLHDSA_ERROR_RANDOMNESS:
        return "the system gave no random bytes";
    case SLHDSA_ERROR_CONTEXT_LENGTH:
        return "the context has more than 255 bytes";
    case SLHDSA_ERROR_DIGEST_LENGTH:
        return "the digest has the wrong length for its hash function";
    case SLHDSA_ERROR_ENCODING:
        return "SPHINCS+ and the internal encoding take no context and no pre-hash";
    case SLHDSA_ERROR_MASKING:
        return "only the SHAKE sets can be masked";
    case SLHDSA_ERROR_FAULT:
        return "the signature just made did not verify";
    case SLHDSA_ERROR_STREAM:
        return "the signature's reader or writer, or the message's source, failed";
    }
    return "unknown status";
}

void slhdsa_wipe(void *memory, size_t length)
{
    cthash_wipe(memory, length);
}
