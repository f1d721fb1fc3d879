#include "keygen.h"

#include "engine.h"
#include "error.h"

#include <openssl/params.h>
#include <string.h>

struct keygen {
    const struct algorithm *algorithm;
    int selection;
    bool seeded;
    uint8_t seed[CROSS_MAX_SECRET_KEY_BYTES];
};

bool seed_from_param(const struct algorithm *algorithm, const OSSL_PARAM *param, struct bytes *out)
{
    if (algorithm->set == NULL)
        return FAIL_OPTION(algorithm, param);
    if (!bytes_from_param(algorithm, param, out))
        return false;
    return out->length == algorithm->secret_key_bytes ||
           FAIL(algorithm, PROV_R_INVALID_SEED_LENGTH, "the seed has %zu bytes, not %zu",
                out->length, algorithm->secret_key_bytes);
}

void *keygen_begin(const struct algorithm *algorithm, int selection, const OSSL_PARAM params[])
{
    struct keygen *keygen = OPENSSL_zalloc(sizeof *keygen);

    if (keygen == NULL) {
        (void)FAIL_MEMORY(algorithm);
        return NULL;
    }
    keygen->algorithm = algorithm;
    keygen->selection = selection;
    if (keygen_set_params(keygen, params))
        return keygen;
    keygen_end(keygen);
    return NULL;
}

int keygen_set_params(void *genctx, const OSSL_PARAM params[])
{
    struct keygen *keygen = genctx;

    for (const OSSL_PARAM *param = params; param != NULL && param->key != NULL; param++) {
        struct bytes seed;

        if (strcmp(param->key, PARAM_SEED) != 0)
            return FAIL_OPTION(keygen->algorithm, param);
        if (!seed_from_param(keygen->algorithm, param, &seed))
            return 0;
        memcpy(keygen->seed, seed.data, seed.length);
        keygen->seeded = true;
    }
    return 1;
}

const OSSL_PARAM *keygen_settable_params(void *genctx, void *provctx)
{
    static const OSSL_PARAM settable[] = {OSSL_PARAM_octet_string(PARAM_SEED, NULL, 0),
                                          OSSL_PARAM_END};

    (void)genctx;
    (void)provctx;
    return settable;
}

/* A seed makes one key, as with ML-DSA, so that a reused context does not repeat a key. */
static bool fill_from_seed(struct keygen *keygen, struct key *key)
{
    struct bytes seed = {keygen->seed, keygen->algorithm->secret_key_bytes};

    if (!key_fill(key, seed, NO_BYTES))
        return false;
    OPENSSL_cleanse(keygen->seed, sizeof keygen->seed);
    keygen->seeded = false;
    return true;
}

void *keygen_run(void *genctx, OSSL_CALLBACK *cb, void *cbarg)
{
    struct keygen *keygen = genctx;
    struct key *key = key_new(keygen->algorithm);

    (void)cb;
    (void)cbarg;
    /* Parameter generation gives an empty key, since the name fixes every parameter. */
    if (key == NULL || !(keygen->selection & OSSL_KEYMGMT_SELECT_KEYPAIR))
        return key;
    if (keygen->seeded ? fill_from_seed(keygen, key) : keygen->algorithm->engine->generate(key))
        return key;
    key_free(key);
    return NULL;
}

void keygen_end(void *genctx)
{
    OPENSSL_clear_free(genctx, sizeof(struct keygen));
}
