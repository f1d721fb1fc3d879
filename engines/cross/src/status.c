#include "cross.h"

const char *cross_status_text(cross_status status)
{
    switch (status) {
    case CROSS_OK:
        return "success";
    case CROSS_ERROR_ARGUMENT:
        return "a required argument is NULL, or the digest is that of a failed message";
    case CROSS_ERROR_MEMORY:
        return "out of memory";
    case CROSS_ERROR_BACKEND:
        return "CROSS_BACKEND names no back end that runs on this CPU";
    case CROSS_ERROR_KEY_LENGTH:
        return "the key has the wrong length for its parameter set";
    case CROSS_ERROR_KEY_ENCODING:
        return "the public key is not canonical";
    case CROSS_ERROR_NO_SECRET:
        return "signing needs a secret key";
    case CROSS_ERROR_SIGNATURE_LENGTH:
        return "the signature has the wrong length for its parameter set";
    case CROSS_ERROR_SIGNATURE:
        return "the signature does not verify";
    case CROSS_ERROR_RANDOMNESS:
        return "the system gave no random bytes";
    case CROSS_ERROR_NOT_PREPARED:
        return "there is no prepared commitment to finish";
    case CROSS_ERROR_IN_USE:
        return "another thread is using the prepared commitment";
    case CROSS_ERROR_UNSUPPORTED:
        return "this system cannot hide prepared commitments from forked children";
    case CROSS_ERROR_STREAM:
        return "the signature could not be read or written";
    case CROSS_ERROR_MATRIX:
        return "the expanded matrix is of another key, parameter set or format";
    case CROSS_ERROR_LEFT_OUT:
        return "this build leaves the parameter set out";
    }
    return "unknown status";
}
