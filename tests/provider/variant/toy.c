/* Two schemes for test_schemes.py, which use what CROSS and liboqs do not need of scheme.h.
 *
 * The signature wraps an Ed25519 key, takes a context string, and counts its uses in a file whose
 * name ends the secret key. The key exchange is an XOR, and hides nothing. */
#include "core/provider.h"
#include "scheme.h"

#include <openssl/core_names.h>
#include <openssl/evp.h>
#include <stdio.h>
#include <string.h>

enum { KEY_BYTES = 32, SIGNATURE_BYTES = 64, MAX_PATH_BYTES = 200 };

static bool open_toy(struct algorithm *algorithm)
{
    algorithm->public_key = EXACTLY(KEY_BYTES);
    algorithm->secret_key = (struct lengths){KEY_BYTES, KEY_BYTES + MAX_PATH_BYTES};
    algorithm->signature = EXACTLY(SIGNATURE_BYTES);
    algorithm->ciphertext_bytes = algorithm->shared_secret_bytes = KEY_BYTES;
    return strcmp(algorithm->variant, "absent") != 0;
}

static bool prepare(struct key *key)
{
    OSSL_LIB_CTX *library = key->algorithm->provider->library;
    const uint8_t *secret_key = key->secret_key.data;
    uint8_t derived[KEY_BYTES];
    size_t length = sizeof derived;

    key->state = secret_key != NULL
                     ? EVP_PKEY_new_raw_private_key_ex(library, "ED25519", NULL, secret_key, length)
                     : EVP_PKEY_new_raw_public_key_ex(library, "ED25519", NULL,
                                                      key->public_key.data, length);
    return key->state != NULL && EVP_PKEY_get_raw_public_key(key->state, derived, &length) &&
           key_adopt_public(key, (struct bytes){derived, length});
}

static bool generate(struct key *key, const OSSL_PARAM options[])
{
    const OSSL_PARAM *path = OSSL_PARAM_locate_const(options, "state");

    if (!key_allocate_secret(key, KEY_BYTES + (path != NULL ? path->data_size : 0)))
        return false;
    if (path != NULL)
        memcpy(key->secret_key.data + KEY_BYTES, path->data, path->data_size);
    return algorithm_draw_random(key->algorithm, key->secret_key.data, KEY_BYTES) && prepare(key);
}

/* Preparing has compared the halves. */
static bool check(struct key *key)
{
    return key->state != NULL;
}

static void free_state(struct key *key)
{
    EVP_PKEY_free(key->state);
}

static bool spend_index(const struct key *key)
{
    char path[MAX_PATH_BYTES + 1] = "";

    memcpy(path, key->secret_key.data + KEY_BYTES, key->secret_key.length - KEY_BYTES);

    FILE *file = fopen(path[0] != '\0' ? path : "/dev/null", "a");
    if (file == NULL)
        return FAIL(key->algorithm, PROV_R_FAILED_TO_SIGN, "cannot open %s", path);
    (void)fputc('x', file);
    return fclose(file) == 0;
}

static bool run(struct key *key, struct input input, uint8_t *out, struct bytes signature)
{
    OSSL_LIB_CTX *library = key->algorithm->provider->library;
    const OSSL_PARAM *label = OSSL_PARAM_locate_const(input.options, "context-string");
    const OSSL_PARAM params[] = {OSSL_PARAM_utf8_string("instance", "Ed25519ph", 9),
                                 label != NULL ? *label : (OSSL_PARAM)OSSL_PARAM_END,
                                 OSSL_PARAM_END};
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    struct bytes message = input.message;
    bool ok =
        out != NULL
            ? EVP_DigestSignInit_ex(context, NULL, NULL, library, NULL, key->state, params) == 1 &&
                  EVP_DigestSign(context, out, &signature.length, message.data, message.length) == 1
            : EVP_DigestVerifyInit_ex(context, NULL, NULL, library, NULL, key->state, params) ==
                      1 &&
                  EVP_DigestVerify(context, signature.data, signature.length, message.data,
                                   message.length) == 1;

    EVP_MD_CTX_free(context);
    return ok;
}

static bool sign(struct key *key, struct input input, uint8_t *signature, size_t *length)
{
    *length = SIGNATURE_BYTES;
    return spend_index(key) && run(key, input, signature, (struct bytes){NULL, *length});
}

static bool verify(struct key *key, struct input input, struct bytes signature)
{
    return run(key, input, NULL, signature) ||
           FAIL(key->algorithm, PROV_R_INVALID_DATA, "the signature does not verify");
}

static bool decapsulate(const struct key *key, const uint8_t *ciphertext, uint8_t *shared_secret)
{
    for (size_t at = 0; at < KEY_BYTES; at++)
        shared_secret[at] = ciphertext[at] ^ key->public_key.data[at];
    return true;
}

static bool encapsulate(const struct key *key, uint8_t *ciphertext, uint8_t *shared_secret)
{
    return algorithm_draw_random(key->algorithm, ciphertext, KEY_BYTES) &&
           decapsulate(key, ciphertext, shared_secret);
}

const struct scheme toy_scheme = {
    .open = open_toy,
    .keygen_options =
        (const OSSL_PARAM[]){OSSL_PARAM_utf8_string("state", NULL, 0), OSSL_PARAM_END},
    .generate = generate,
    .prepare = prepare,
    .check = check,
    .free_state = free_state,
    .signature_options =
        (const OSSL_PARAM[]){OSSL_PARAM_octet_string("context-string", NULL, 0), OSSL_PARAM_END},
    .sign = sign,
    .verify = verify,
};

const struct scheme toy_exchange_scheme = {
    .open = open_toy,
    .generate = generate,
    .prepare = prepare,
    .check = check,
    .free_state = free_state,
    .encapsulate = encapsulate,
    .decapsulate = decapsulate,
};
