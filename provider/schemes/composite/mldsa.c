/* OpenSSL's ML-DSA behind `struct scheme`, so that it is a half like any row. */
#include "core/options.h"
#include "core/provider.h"
#include "schemes/classical/format.h"
#include "schemes/native.h"
#include "schemes/pair.h"
#include "schemes/prehash.h"
#include "schemes/standard/standard.h"

#include <openssl/core_names.h>
#include <string.h>

enum { SEED_BYTES = 32, MU_BYTES = 64 };

static bool keeps_seed(const struct key *key)
{
    return key->algorithm->secret_key.most == SEED_BYTES;
}

/* OpenSSL refuses an expanded key whose parts do not fit together. */
static bool import(struct key *key, int selection, const char *name, struct bytes value)
{
    OSSL_PARAM params[] = {OSSL_PARAM_octet_string(name, (void *)value.data, value.length),
                           OSSL_PARAM_END};

    key->state = key_from_params(key->algorithm, key->algorithm->name, selection, params);
    return key->state != NULL || FAIL(key->algorithm, PROV_R_INVALID_KEY,
                                      "the key is damaged, or the default provider is not active");
}

static bool prepare(struct key *key)
{
    const char *secret_name =
        keeps_seed(key) ? OSSL_PKEY_PARAM_ML_DSA_SEED : OSSL_PKEY_PARAM_PRIV_KEY;

    if (key->secret_key.data == NULL)
        return import(key, EVP_PKEY_PUBLIC_KEY, OSSL_PKEY_PARAM_PUB_KEY, key_public(key));
    return import(key, EVP_PKEY_KEYPAIR, secret_name, key_secret(key)) && pkey_adopt_public(key);
}

/* The seed is drawn here, since a setting of the default provider makes OpenSSL forget its own. */
static bool generate(struct key *key, const OSSL_PARAM options[])
{
    const struct algorithm *algorithm = key->algorithm;
    struct buffer *secret = &key->secret_key;

    (void)options;
    return key_allocate_secret(key, algorithm->secret_key.most) &&
           algorithm_draw_random(algorithm, secret->data, SEED_BYTES) &&
           import(key, EVP_PKEY_KEYPAIR, OSSL_PKEY_PARAM_ML_DSA_SEED,
                  (struct bytes){secret->data, SEED_BYTES}) &&
           pkey_adopt_public(key) &&
           (keeps_seed(key) ||
            EVP_PKEY_get_octet_string_param(key->state, OSSL_PKEY_PARAM_PRIV_KEY, secret->data,
                                            secret->length, NULL) ||
            FAIL(key->algorithm, PROV_R_FAILED_TO_GENERATE_KEY, "cannot expand the seed"));
}

/* FIPS 204's mu. Given the message itself, OpenSSL 3.5 would make a copy of it. */
static bool find_mu(const struct key *key, struct input input, uint8_t mu[MU_BYTES])
{
    const struct bytes context = param_value(input.options, OSSL_SIGNATURE_PARAM_CONTEXT_STRING);
    const uint8_t header[] = {0, (uint8_t)context.length};
    EVP_MD_CTX *hash = hash_begin(key->algorithm, "SHAKE256", NULL, NULL);
    bool ok =
        hash != NULL && EVP_DigestUpdate(hash, key->public_key.data, key->public_key.length) &&
        EVP_DigestFinalXOF(hash, mu, MU_BYTES) && EVP_DigestInit_ex2(hash, NULL, NULL) &&
        EVP_DigestUpdate(hash, mu, MU_BYTES) && EVP_DigestUpdate(hash, header, sizeof header) &&
        EVP_DigestUpdate(hash, context.data, context.length) &&
        EVP_DigestUpdate(hash, input.message.data, input.message.length) &&
        EVP_DigestFinalXOF(hash, mu, MU_BYTES);

    EVP_MD_CTX_free(hash);
    return ok;
}

static const OSSL_PARAM given_mu[] = {OSSL_PARAM_int(OSSL_SIGNATURE_PARAM_MU, &(int){1}),
                                      OSSL_PARAM_END};

static bool sign(struct key *key, struct input input, uint8_t *signature, size_t *length)
{
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    uint8_t mu[MU_BYTES];

    *length = key->algorithm->signature.most;

    bool ok = context != NULL && find_mu(key, input, mu) &&
              EVP_DigestSignInit_ex(context, NULL, NULL, key->algorithm->provider->library, NULL,
                                    key->state, given_mu) > 0 &&
              EVP_DigestSign(context, signature, length, mu, MU_BYTES) > 0;
    EVP_MD_CTX_free(context);
    return ok || FAIL(key->algorithm, PROV_R_FAILED_TO_SIGN, "cannot sign");
}

static bool verify(struct key *key, struct input input, struct bytes signature)
{
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    uint8_t mu[MU_BYTES];
    bool ok = context != NULL && find_mu(key, input, mu) &&
              EVP_DigestVerifyInit_ex(context, NULL, NULL, key->algorithm->provider->library, NULL,
                                      key->state, given_mu) > 0 &&
              EVP_DigestVerify(context, signature.data, signature.length, mu, MU_BYTES) == 1;

    EVP_MD_CTX_free(context);
    return ok || FAIL(key->algorithm, PROV_R_INVALID_DATA, "the signature does not verify");
}

static const struct scheme scheme = {
    .generate = generate,
    .prepare = prepare,
    .check = key_check_by_signing,
    .free_state = pkey_free_state,
    .signature_options = context_string_only,
    .sign = sign,
    .verify = verify,
};

bool mldsa_open(struct algorithm *part, bool secret_is_seed)
{
    /* FIPS 204, table 2. */
    static const struct {
        const char *name;
        size_t secret_key, public_key, signature;
    } sets[] = {
        {"ML-DSA-44", 2560, 1312, 2420},
        {"ML-DSA-65", 4032, 1952, 3309},
        {"ML-DSA-87", 4896, 2592, 4627},
    };

    for (size_t index = 0; index < sizeof sets / sizeof *sets; index++) {
        if (strcmp(sets[index].name, part->variant) != 0)
            continue;
        part->name = part->variant;
        if (standard_is_on(part->provider, "ML-DSA"))
            return native_open_part(part, part->name, secret_is_seed);
        part->scheme = &scheme;
        part->secret_key = EXACTLY(secret_is_seed ? SEED_BYTES : sets[index].secret_key);
        part->public_key = EXACTLY(sets[index].public_key);
        part->signature = EXACTLY(sets[index].signature);
        return true;
    }
    return false;
}
