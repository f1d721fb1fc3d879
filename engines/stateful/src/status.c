#include "stateful.h"

#define XMSS_HASHES                                                                                \
    "SHA2_*_192, SHA2_*_256, SHA2_*_512, SHAKE256_*_192, SHAKE256_*_256, SHAKE_*_256 or "          \
    "SHAKE_*_512"

const char *stateful_status_text(stateful_status status)
{
    switch (status) {
    case STATEFUL_OK:
        return "success";
    case STATEFUL_ERROR_ARGUMENT:
        return "a required argument is missing or out of range";
    case STATEFUL_ERROR_MEMORY:
        return "out of memory";
    case STATEFUL_ERROR_BACKEND:
        return "no back end of that name runs on this CPU";
    case STATEFUL_ERROR_HSS_SYNTAX:
        return "HSS parameters give a height and a width for each level, such as H10/W4,H5/W8";
    case STATEFUL_ERROR_HSS_HEIGHT:
        return "the height of an LMS tree must be 5, 10, 15, 20 or 25";
    case STATEFUL_ERROR_HSS_WIDTH:
        return "the Winternitz width must be 1, 2, 4 or 8";
    case STATEFUL_ERROR_HSS_LEVELS:
        return "HSS has at most 8 levels";
    case STATEFUL_ERROR_HSS_HASH:
        return "all levels must have the same hash, one of SHA256, SHA256-192, SHAKE256 and "
               "SHAKE256-192";
    case STATEFUL_ERROR_XMSS_NAME:
        return "an XMSS set is " XMSS_HASHES ", where * is 10, 16 or 20";
    case STATEFUL_ERROR_XMSSMT_NAME:
        return "an XMSS^MT set is " XMSS_HASHES
               ", where * is 20/2, 20/4, 40/2, 40/4, 40/8, 60/3, 60/6 or 60/12";
    case STATEFUL_ERROR_SEED_LENGTH:
        return "the seed has the wrong length";
    case STATEFUL_ERROR_KEY_TYPE:
        return "the public key is of no known parameter set";
    case STATEFUL_ERROR_KEY_LENGTH:
        return "the public key has the wrong length";
    case STATEFUL_ERROR_SIGNATURE_LENGTH:
        return "the signature has the wrong length";
    case STATEFUL_ERROR_SIGNATURE:
        return "the signature does not verify";
    case STATEFUL_ERROR_READ:
        return "the signature or the message could not be read";
    case STATEFUL_ERROR_INDEX:
        return "the index is past the key's last";
    case STATEFUL_ERROR_CACHE_VERSION:
        return "not a tree cache, or one of another version";
    case STATEFUL_ERROR_CACHE:
        return "the tree cache is damaged, or belongs to another key";
    }
    return "unknown status";
}
