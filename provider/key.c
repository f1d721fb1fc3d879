#include "key.h"

#include "engine.h"
#include "error.h"

#include <openssl/core_dispatch.h>
#include <string.h>

struct key *key_new(const struct algorithm *algorithm)
{
    struct key *key = OPENSSL_zalloc(sizeof *key);

    if (key == NULL) {
        (void)FAIL_MEMORY(algorithm);
        return NULL;
    }
    key->algorithm = algorithm;
    return key;
}

static void empty(struct key *key)
{
    cross_key_free(key->expanded);
    OPENSSL_secure_clear_free(key->secret_key, key->algorithm->secret_key_bytes);
    OPENSSL_free(key->public_key);
    key->expanded = NULL;
    key->secret_key = key->public_key = NULL;
}

void key_free(struct key *key)
{
    if (key != NULL)
        empty(key);
    OPENSSL_free(key);
}

bool key_allocate_public(struct key *key)
{
    key->public_key = OPENSSL_malloc(key->algorithm->public_key_bytes);
    return key->public_key != NULL || FAIL_MEMORY(key->algorithm);
}

bool key_allocate_secret(struct key *key)
{
    key->secret_key = OPENSSL_secure_malloc(key->algorithm->secret_key_bytes);
    return key->secret_key != NULL || FAIL_MEMORY(key->algorithm);
}

bool key_adopt_public(struct key *key, const uint8_t *derived)
{
    size_t length = key->algorithm->public_key_bytes;

    if (key->public_key != NULL)
        return CRYPTO_memcmp(key->public_key, derived, length) == 0 ||
               FAIL(key->algorithm, PROV_R_INVALID_KEY, KEY_HALVES_DIFFER);
    if (!key_allocate_public(key))
        return false;
    memcpy(key->public_key, derived, length);
    return true;
}

static bool check_length(const struct algorithm *algorithm, const char *half, struct bytes given,
                         size_t expected)
{
    return given.data == NULL || given.length == expected ||
           FAIL(algorithm, PROV_R_INVALID_KEY_LENGTH, "the %s key has %zu bytes, not %zu", half,
                given.length, expected);
}

static bool copy_halves(struct key *key, struct bytes secret_key, struct bytes public_key)
{
    if (secret_key.data != NULL) {
        if (!key_allocate_secret(key))
            return false;
        memcpy(key->secret_key, secret_key.data, secret_key.length);
    }
    if (public_key.data != NULL) {
        if (!key_allocate_public(key))
            return false;
        memcpy(key->public_key, public_key.data, public_key.length);
    }
    return true;
}

bool key_fill(struct key *key, struct bytes secret_key, struct bytes public_key)
{
    const struct algorithm *algorithm = key->algorithm;

    if (key->secret_key != NULL || key->public_key != NULL)
        return FAIL(algorithm, PROV_R_INVALID_KEY, "a key cannot be changed once it is set");
    if (secret_key.data == NULL && public_key.data == NULL)
        return FAIL(algorithm, PROV_R_MISSING_KEY, "neither a private nor a public key was given");
    if (!check_length(algorithm, "private", secret_key, algorithm->secret_key_bytes) ||
        !check_length(algorithm, "public", public_key, algorithm->public_key_bytes))
        return false;
    if (copy_halves(key, secret_key, public_key) && algorithm->engine->prepare(key))
        return true;
    empty(key);
    return false;
}

bool key_check_pair(struct key *key)
{
    /* Long enough to serve as a digest too. The signature is thrown away. */
    static const uint8_t trial[CROSS_MAX_DIGEST_BYTES] = "pairwise consistency test";
    const struct bytes input = {trial, sizeof trial};
    const struct algorithm *algorithm = key->algorithm;
    uint8_t *signature = OPENSSL_malloc(algorithm->signature_bytes);
    size_t length = 0;

    if (signature == NULL)
        return FAIL_MEMORY(algorithm);

    bool ok = algorithm->engine->sign(key, signature, &length, input) &&
              (algorithm->engine->verify(key, (struct bytes){signature, length}, input) ||
               FAIL(algorithm, PROV_R_INVALID_KEY, KEY_HALVES_DIFFER));
    OPENSSL_clear_free(signature, algorithm->signature_bytes);
    return ok;
}

struct bytes key_public(const struct key *key)
{
    return key->public_key != NULL
               ? (struct bytes){key->public_key, key->algorithm->public_key_bytes}
               : NO_BYTES;
}

struct bytes key_secret(const struct key *key)
{
    return key->secret_key != NULL
               ? (struct bytes){key->secret_key, key->algorithm->secret_key_bytes}
               : NO_BYTES;
}

bool key_require(const struct key *key, int selection)
{
    if ((selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY) && key->secret_key == NULL)
        return FAIL(key->algorithm, PROV_R_NOT_A_PRIVATE_KEY, "the key has no private half");
    if ((selection & OSSL_KEYMGMT_SELECT_PUBLIC_KEY) && key->public_key == NULL)
        return FAIL(key->algorithm, PROV_R_NOT_A_PUBLIC_KEY, "the key has no public half");
    return true;
}

bool bytes_from_param(const struct algorithm *algorithm, const OSSL_PARAM *param, struct bytes *out)
{
    if (param->data_type != OSSL_PARAM_OCTET_STRING ||
        (param->data == NULL && param->data_size != 0))
        return FAIL(algorithm, PROV_R_FAILED_TO_GET_PARAMETER, "\"%s\" must be an octet string",
                    param->key);
    out->data = param->data != NULL ? param->data : (const void *)"";
    out->length = param->data_size;
    return true;
}
