/* Key exchange: encapsulating a shared secret to a public key, and recovering it. */
#include "core/options.h"
#include "core/provider.h"
#include "scheme.h"

#include <openssl/core_names.h>
#include <string.h>

enum { MAX_RANDOMNESS_BYTES = 256 };

struct kem {
    struct key *key; /* held */
    bool decapsulates;
    bool has_randomness; /* for the next encapsulation only */
    uint8_t randomness[MAX_RANDOMNESS_BYTES];
};

static void *new_context(void *provider)
{
    (void)provider;
    return OPENSSL_zalloc(sizeof(struct kem));
}

static void *duplicate_context(void *context)
{
    struct kem *copy = OPENSSL_memdup(context, sizeof *copy);

    if (copy != NULL)
        (void)key_hold(copy->key);
    return copy;
}

static void free_context(void *context)
{
    struct kem *kem = context;

    key_free(kem->key);
    OPENSSL_clear_free(kem, sizeof *kem);
}

static int set_params(void *context, const OSSL_PARAM params[])
{
    struct kem *kem = context;
    const struct algorithm *algorithm = kem->key->algorithm;
    const OSSL_PARAM *param = OSSL_PARAM_locate_const(params, OSSL_KEM_PARAM_IKME);
    struct bytes given;

    if (param == NULL || kem->decapsulates || algorithm->scheme->encapsulate_with == NULL)
        return 1;
    kem->has_randomness =
        bytes_from_param(algorithm, param, &given) &&
        algorithm_check_length(algorithm, PROV_R_INVALID_SEED_LENGTH, "ikme", given.length,
                               EXACTLY(algorithm->randomness_bytes));
    if (kem->has_randomness)
        memcpy(kem->randomness, given.data, given.length);
    return kem->has_randomness;
}

static const OSSL_PARAM *settable_params(void *context, void *provider)
{
    static const OSSL_PARAM settable[] = {OSSL_PARAM_octet_string(OSSL_KEM_PARAM_IKME, NULL, 0),
                                          OSSL_PARAM_END};
    const struct kem *kem = context;

    (void)provider;
    return settable + (kem != NULL && kem->key->algorithm->scheme->encapsulate_with == NULL);
}

static int start(struct kem *kem, struct key *key, int half, const OSSL_PARAM params[])
{
    key_replace(&kem->key, key);
    *kem = (struct kem){.key = key, .decapsulates = half == OSSL_KEYMGMT_SELECT_PRIVATE_KEY};
    return (key_require(key, half) ||
            (key->algorithm->key_manager != NULL && /* as OpenSSL's own says it */
             FAIL(key->algorithm, PROV_R_MISSING_KEY, "the key lacks the half for this"))) &&
           set_params(kem, params);
}

static int encapsulate_init(void *context, void *key, const OSSL_PARAM params[])
{
    return start(context, key, OSSL_KEYMGMT_SELECT_PUBLIC_KEY, params);
}

static int decapsulate_init(void *context, void *key, const OSSL_PARAM params[])
{
    return start(context, key, OSSL_KEYMGMT_SELECT_PRIVATE_KEY, params);
}

/* `*length` is the room in `out` before, and `needed` after. Without `out`, it is only set. */
static bool claim(const struct algorithm *algorithm, const char *what, const uint8_t *out,
                  size_t *length, size_t needed)
{
    if (length == NULL)
        return out == NULL || FAIL(algorithm, ERR_R_PASSED_NULL_PARAMETER,
                                   "the buffer for the %s has no length", what);
    if (out != NULL && *length < needed)
        return FAIL(algorithm, PROV_R_OUTPUT_BUFFER_TOO_SMALL,
                    "the %s needs %zu bytes, and the buffer has %zu", what, needed, *length);
    *length = needed;
    return true;
}

static int encapsulate(void *context, uint8_t *ciphertext, size_t *ciphertext_length,
                       uint8_t *secret, size_t *secret_length)
{
    struct kem *kem = context;
    const struct algorithm *algorithm = kem->key->algorithm;
    bool ok =
        claim(algorithm, "ciphertext", ciphertext, ciphertext_length,
              algorithm->ciphertext_bytes) &&
        claim(algorithm, "shared secret", secret, secret_length, algorithm->shared_secret_bytes);

    /* EVP_PKEY_encapsulate refuses a buffer for the ciphertext without one for the secret. */
    if (ciphertext == NULL)
        return ok;
    if (!kem->has_randomness)
        return ok && algorithm->scheme->encapsulate(kem->key, ciphertext, secret);
    ok = ok && algorithm->scheme->encapsulate_with(kem->key, ciphertext, secret, kem->randomness);
    kem->has_randomness = false;
    OPENSSL_cleanse(kem->randomness, sizeof kem->randomness);
    return ok;
}

static int decapsulate(void *context, uint8_t *secret, size_t *secret_length,
                       const uint8_t *ciphertext, size_t ciphertext_length)
{
    const struct kem *kem = context;
    const struct algorithm *algorithm = kem->key->algorithm;
    int reason = algorithm->key_manager != NULL ? PROV_R_WRONG_CIPHERTEXT_SIZE : PROV_R_BAD_LENGTH;

    if (!claim(algorithm, "shared secret", secret, secret_length, algorithm->shared_secret_bytes))
        return 0;
    return secret == NULL ||
           (algorithm_check_length(algorithm, reason, "ciphertext", ciphertext_length,
                                   EXACTLY(algorithm->ciphertext_bytes)) &&
            algorithm->scheme->decapsulate(kem->key, ciphertext, secret));
}

/* A row that takes no randomness starts after the functions for its parameter. */
enum { PARAMETER_FUNCTIONS = 2 };

static const OSSL_DISPATCH all_functions[] = {
    FUNCTION(KEM_SET_CTX_PARAMS, set_params), FUNCTION(KEM_SETTABLE_CTX_PARAMS, settable_params),
    FUNCTION(KEM_NEWCTX, new_context),        FUNCTION(KEM_DUPCTX, duplicate_context),
    FUNCTION(KEM_FREECTX, free_context),      FUNCTION(KEM_ENCAPSULATE_INIT, encapsulate_init),
    FUNCTION(KEM_ENCAPSULATE, encapsulate),   FUNCTION(KEM_DECAPSULATE_INIT, decapsulate_init),
    FUNCTION(KEM_DECAPSULATE, decapsulate),   OSSL_DISPATCH_END,
};

static const OSSL_DISPATCH *functions(const struct algorithm *algorithm, size_t index,
                                      const OSSL_DISPATCH *usual)
{
    /* OpenSSL's hybrid accepts parameters too, and ignores them. */
    bool has_parameters =
        algorithm->scheme->encapsulate_with != NULL || algorithm->key_manager != NULL;

    (void)index;
    return has_parameters ? usual : usual + PARAMETER_FUNCTIONS;
}

static const OSSL_ALGORITHM entries[] = {ENTRY("", all_functions)};

const struct operation kem_operation = {
    .id = OSSL_OP_KEM,
    .serves = algorithm_exchanges_keys,
    .functions = functions,
    .per_row = 1,
    .entries = entries,
};
