/* The key manager's generation functions. */
#include "core/options.h"
#include "operations/keymgmt.h"

#include <openssl/params.h>
#include <string.h>

struct keygen {
    const struct algorithm *algorithm;
    int selection;
    struct options options; /* the seed, and the scheme's own */
};

static const OSSL_PARAM seed_only[] = {OSSL_PARAM_octet_string(PARAM_SEED, NULL, 0),
                                       OSSL_PARAM_END};

bool seed_from_param(const struct algorithm *algorithm, const OSSL_PARAM *param, struct bytes *out)
{
    if (!algorithm->secret_is_seed)
        return FAIL_OPTION(algorithm, param);
    return bytes_from_param(algorithm, param, out) &&
           algorithm_check_length(algorithm, PROV_R_INVALID_SEED_LENGTH, "seed", out->length,
                                  algorithm->secret_key);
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

static bool set_param(struct keygen *keygen, const OSSL_PARAM *param)
{
    const struct algorithm *algorithm = keygen->algorithm;
    const OSSL_PARAM *own = OSSL_PARAM_locate_const(algorithm->scheme->keygen_options, param->key);
    struct bytes seed;

    if (own != NULL)
        return options_set(&keygen->options, algorithm, own, param);
    if (strcmp(param->key, PARAM_SEED) != 0)
        return true; /* unknown, so ignored */
    return seed_from_param(algorithm, param, &seed) &&
           options_set(&keygen->options, algorithm, seed_only, param);
}

int keygen_set_params(void *genctx, const OSSL_PARAM params[])
{
    for (const OSSL_PARAM *param = params; param != NULL && param->key != NULL; param++)
        if (!param_is_repeat(params, param) && !set_param(genctx, param))
            return 0;
    return 1;
}

const OSSL_PARAM *keygen_settable_params(const struct algorithm *algorithm, void *genctx)
{
    struct keygen *keygen = genctx;

    return options_settable(keygen != NULL ? &keygen->options : NULL, seed_only,
                            algorithm->scheme->keygen_options);
}

static bool fill(struct keygen *keygen, struct key *key)
{
    const struct algorithm *algorithm = keygen->algorithm;
    OSSL_PARAM *seed = OSSL_PARAM_locate(keygen->options.given, PARAM_SEED);

    if (seed != NULL && algorithm->secret_is_seed
            ? !key_fill(key, (struct bytes){seed->data, seed->data_size}, NO_BYTES)
            : !algorithm->scheme->generate(key, keygen->options.given))
        return false;
    /* A seed makes one key, as with ML-DSA, so that a reused context does not repeat a key. */
    if (seed != NULL)
        options_drop(&keygen->options, seed);
    return true;
}

void *keygen_run(void *genctx, OSSL_CALLBACK *cb, void *cbarg)
{
    struct keygen *keygen = genctx;
    struct key *key = key_new(keygen->algorithm);

    (void)cb;
    (void)cbarg;
    /* Parameter generation gives an empty key, since the name fixes every parameter. OpenSSL's
     * SLH-DSA gives a whole one. */
    if (key == NULL || !((keygen->selection & OSSL_KEYMGMT_SELECT_KEYPAIR) ||
                         keygen->algorithm->scheme->stands_in))
        return key;
    if (fill(keygen, key))
        return key;
    key_free(key);
    return NULL;
}

void keygen_end(void *genctx)
{
    struct keygen *keygen = genctx;

    if (keygen != NULL)
        options_clear(&keygen->options);
    OPENSSL_free(keygen);
}
