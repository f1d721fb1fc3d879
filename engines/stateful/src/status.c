#include "stateful.h"

#define XMSS_HASHES                                                                                \
    "SHA2_*_192, SHA2_*_256, SHA2_*_512, SHAKE256_*_192, SHAKE256_*_256, SHAKE_*_256 or "          \
    "SHAKE_*_512"

const char *stateful_status_text(stateful_status status)
{
    static const char *const texts[] = {
        [STATEFUL_OK] = "success",
        [STATEFUL_ERROR_ARGUMENT] = "a required argument is missing or out of range",
        [STATEFUL_ERROR_MEMORY] = "out of memory",
        [STATEFUL_ERROR_BACKEND] = "no back end of that name runs on this CPU",
        [STATEFUL_ERROR_HSS_SYNTAX] =
            "HSS parameters give a height and a width for each level, such as H10/W4,H5/W8",
        [STATEFUL_ERROR_HSS_HEIGHT] = "the height of an LMS tree must be 5, 10, 15, 20 or 25",
        [STATEFUL_ERROR_HSS_WIDTH] = "the Winternitz width must be 1, 2, 4 or 8",
        [STATEFUL_ERROR_HSS_LEVELS] = "HSS has at most 8 levels",
        [STATEFUL_ERROR_HSS_HASH] =
            ("all levels must have the same hash, one of SHA256, SHA256-192, SHAKE256 and "
             "SHAKE256-192"),
        [STATEFUL_ERROR_XMSS_NAME] = ("an XMSS set is " XMSS_HASHES ", where * is 10, 16 or 20"),
        [STATEFUL_ERROR_XMSSMT_NAME] =
            ("an XMSS^MT set is " XMSS_HASHES
             ", where * is 20/2, 20/4, 40/2, 40/4, 40/8, 60/3, 60/6 or 60/12"),
        [STATEFUL_ERROR_SEED_LENGTH] = "the seed has the wrong length",
        [STATEFUL_ERROR_KEY_TYPE] = "the public key is of no known parameter set",
        [STATEFUL_ERROR_KEY_LENGTH] = "the public key has the wrong length",
        [STATEFUL_ERROR_SIGNATURE_LENGTH] = "the signature has the wrong length",
        [STATEFUL_ERROR_SIGNATURE] = "the signature does not verify",
        [STATEFUL_ERROR_READ] = "the signature or the message could not be read",
        [STATEFUL_ERROR_INDEX] = "the index is past the key's last",
        [STATEFUL_ERROR_CACHE_VERSION] = "not a tree cache, or one of another version",
        [STATEFUL_ERROR_CACHE] = "the tree cache is damaged, or belongs to another key",
    };
    return (size_t)status < sizeof texts / sizeof *texts ? texts[status] : "unknown status";
}
