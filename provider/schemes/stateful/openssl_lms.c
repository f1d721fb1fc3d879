#include "schemes/stateful/openssl_lms.h"

#include "core/oid.h"
#include "schemes/stateful/message.h"

#include <string.h>

enum { WORD_BYTES = 4, SHORT_KEY_BYTES = 48, LONG_KEY_BYTES = 56 };

static const uint8_t one_level[WORD_BYTES] = {0, 0, 0, 1};

static bool stands_in(const struct key *key)
{
    return OPENSSL_HAS_LMS && strcmp(key->algorithm->name, "HSS") == 0;
}

bool openssl_lms_import(struct key *key, struct bytes secret_key, struct bytes public_key)
{
    uint8_t whole[WORD_BYTES + LONG_KEY_BYTES];

    if (stands_in(key) && public_key.data != NULL &&
        (public_key.length == SHORT_KEY_BYTES || public_key.length == LONG_KEY_BYTES)) {
        memcpy(mempcpy(whole, one_level, WORD_BYTES), public_key.data, public_key.length);
        public_key = (struct bytes){whole, WORD_BYTES + public_key.length};
    }
    return key_fill(key, secret_key, public_key);
}

bool openssl_lms_verify(struct key *key, struct input input, struct bytes signature)
{
    size_t length = WORD_BYTES + signature.length;

    /* A bare signature is three words, and hashes of 24 or 32 bytes. */
    if (!stands_in(key) || signature.length % 8 != WORD_BYTES ||
        memcmp(key_public(key).data, one_level, WORD_BYTES) != 0)
        return message_verify(key, input, signature);

    uint8_t *whole = OPENSSL_zalloc(length); /* which starts with the count of signed keys, 0 */
    if (whole == NULL)
        return FAIL_MEMORY(key->algorithm);
    memcpy(whole + WORD_BYTES, signature.data, signature.length);

    bool valid = message_verify(key, input, (struct bytes){whole, length});
    OPENSSL_free(whole);
    return valid;
}
