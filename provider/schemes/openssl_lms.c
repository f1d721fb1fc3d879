#include "schemes/openssl_lms.h"

#include "core/provider.h"

#include <openssl/evp.h>
#include <string.h>

enum { WORD_BYTES = 4, MAX_BARE_KEY_BYTES = 56 };

static const uint8_t one_level[WORD_BYTES] = {0, 0, 0, 1};

static bool is_key_of_openssls(const struct algorithm *algorithm, struct bytes bare)
{
    if (strcmp(algorithm->name, "HSS") != 0 || bare.data == NULL ||
        bare.length > MAX_BARE_KEY_BYTES)
        return false;
    (void)ERR_set_mark();

    EVP_PKEY *key = EVP_PKEY_new_raw_public_key_ex(algorithm->provider->library, "LMS",
                                                   "provider!=cross", bare.data, bare.length);
    bool taken = key != NULL;

    EVP_PKEY_free(key);
    (void)ERR_pop_to_mark();
    return taken;
}

bool openssl_lms_import(struct key *key, struct bytes secret_key, struct bytes public_key)
{
    uint8_t whole[WORD_BYTES + MAX_BARE_KEY_BYTES];

    if (is_key_of_openssls(key->algorithm, public_key)) {
        memcpy(mempcpy(whole, one_level, WORD_BYTES), public_key.data, public_key.length);
        public_key = (struct bytes){whole, WORD_BYTES + public_key.length};
    }
    return key_fill(key, secret_key, public_key);
}

bool openssl_lms_verify(struct key *key, struct input input, struct bytes signature,
                        bool (*verify)(struct key *, struct input, struct bytes))
{
    struct bytes public_key = key_public(key);
    size_t length = WORD_BYTES + signature.length;

    if (length != key_signature_bytes(key) || memcmp(public_key.data, one_level, WORD_BYTES) != 0 ||
        !is_key_of_openssls(key->algorithm, (struct bytes){public_key.data + WORD_BYTES,
                                                           public_key.length - WORD_BYTES}))
        return verify(key, input, signature);

    uint8_t *whole = OPENSSL_zalloc(length); /* which starts with the count of signed keys, 0 */
    if (whole == NULL)
        return FAIL_MEMORY(key->algorithm);
    memcpy(whole + WORD_BYTES, signature.data, signature.length);

    bool valid = verify(key, input, (struct bytes){whole, length});
    OPENSSL_free(whole);
    return valid;
}
