/* ML-KEM from OpenSSL, unless `accelerate` has it. The secret key is the seed, except in
 * X25519MLKEM768, which has no files and follows OpenSSL. */
#include "core/provider.h"
#include "schemes/classical/format.h"
#include "schemes/native.h"
#include "schemes/pair.h"
#include "schemes/standard/standard.h"

#include <openssl/core_names.h>
#include <string.h>

enum { SEED_BYTES = 64, SHARED_SECRET_BYTES = 32 };

/* FIPS 203, table 3. */
static const struct set {
    const char *name;
    size_t public_key_bytes;
    size_t ciphertext_bytes;
} sets[] = {{"ML-KEM-512", 800, 768}, {"ML-KEM-768", 1184, 1088}, {"ML-KEM-1024", 1568, 1568}};

static bool open_set(struct algorithm *algorithm)
{
    for (const struct set *set = sets; set < sets + sizeof sets / sizeof *sets; set++) {
        if (strcmp(set->name, algorithm->variant) == 0) {
            if (standard_is_on(algorithm->provider, "ML-KEM"))
                return native_open_part(algorithm, set->name, algorithm->oid_text != NULL);
            algorithm->public_key = EXACTLY(set->public_key_bytes);
            algorithm->secret_key = EXACTLY(SEED_BYTES);
            algorithm->ciphertext_bytes = set->ciphertext_bytes;
            algorithm->shared_secret_bytes = SHARED_SECRET_BYTES;
            return true;
        }
    }
    return false;
}

/* Importing the seed would add a trial exchange to every handshake. */
static bool expand_seed(struct key *key)
{
    const struct algorithm *algorithm = key->algorithm;
    const OSSL_PARAM seed[] = {
        OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_ML_KEM_SEED, key->secret_key.data, SEED_BYTES),
        OSSL_PARAM_END};
    EVP_PKEY_CTX *context =
        EVP_PKEY_CTX_new_from_name(algorithm->provider->library, algorithm->variant, NULL);
    EVP_PKEY *pair = NULL;
    bool ok = context != NULL && EVP_PKEY_keygen_init(context) > 0 &&
              EVP_PKEY_CTX_set_params(context, seed) > 0 && EVP_PKEY_generate(context, &pair) > 0;

    EVP_PKEY_CTX_free(context);
    key->state = pair;
    return ok ? pkey_adopt_public(key)
              : FAIL_HALF(key, PROV_R_FAILED_TO_GENERATE_KEY,
                          "cannot be made: is the default provider active too?");
}

static bool generate(struct key *key, const OSSL_PARAM options[])
{
    (void)options;
    return key_allocate_secret(key, SEED_BYTES) &&
           algorithm_draw_random(key->algorithm, key->secret_key.data, SEED_BYTES) &&
           expand_seed(key);
}

/* OpenSSL makes FIPS 203's check of the modulus. */
static bool prepare(struct key *key)
{
    const struct algorithm *algorithm = key->algorithm;

    if (key->secret_key.data != NULL)
        return expand_seed(key);
    key->state = EVP_PKEY_new_raw_public_key_ex(algorithm->provider->library, algorithm->variant,
                                                NULL, key->public_key.data, key->public_key.length);
    return key->state != NULL || FAIL_HALF(key, PROV_R_INVALID_KEY, "is not a public key");
}

static EVP_PKEY_CTX *new_context(const struct key *key)
{
    return EVP_PKEY_CTX_new_from_pkey(key->algorithm->provider->library, key->state, NULL);
}

static bool encapsulate(const struct key *key, uint8_t *ciphertext, uint8_t *shared_secret)
{
    EVP_PKEY_CTX *context = new_context(key);
    size_t ciphertext_bytes = key->algorithm->ciphertext_bytes;
    size_t secret_bytes = SHARED_SECRET_BYTES;
    bool ok = context != NULL && EVP_PKEY_encapsulate_init(context, NULL) > 0 &&
              EVP_PKEY_encapsulate(context, ciphertext, &ciphertext_bytes, shared_secret,
                                   &secret_bytes) > 0;

    EVP_PKEY_CTX_free(context);
    return ok || FAIL_HALF(key, ERR_R_EVP_LIB, "cannot encapsulate");
}

static bool decapsulate(const struct key *key, const uint8_t *ciphertext, uint8_t *shared_secret)
{
    EVP_PKEY_CTX *context = new_context(key);
    size_t secret_bytes = SHARED_SECRET_BYTES;
    bool ok = context != NULL && EVP_PKEY_decapsulate_init(context, NULL) > 0 &&
              EVP_PKEY_decapsulate(context, shared_secret, &secret_bytes, ciphertext,
                                   key->algorithm->ciphertext_bytes) > 0;

    EVP_PKEY_CTX_free(context);
    return ok || FAIL_HALF(key, ERR_R_EVP_LIB, "cannot decapsulate");
}

const struct scheme mlkem_scheme = {
    .open = open_set,
    .generate = generate,
    .prepare = prepare,
    .free_state = pkey_free_state,
    .encapsulate = encapsulate,
    .decapsulate = decapsulate,
};
