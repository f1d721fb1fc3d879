/* Key exchange, by a KEM or by Diffie-Hellman. */
#include "core/options.h"
#include "core/provider.h"
#include "scheme.h"

#include <openssl/core_names.h>
#include <string.h>

enum { MAX_RANDOMNESS_BYTES = 256 };

struct exchange {
    struct key *key;  /* held */
    struct key *peer; /* held; only Diffie-Hellman has one */
    bool decapsulates;
    bool has_randomness; /* for the next encapsulation only */
    uint8_t randomness[MAX_RANDOMNESS_BYTES];
};

static void *new_context(void *provider)
{
    (void)provider;
    return OPENSSL_zalloc(sizeof(struct exchange));
}

static void *duplicate_context(void *context)
{
    struct exchange *copy = OPENSSL_memdup(context, sizeof *copy);

    if (copy != NULL) {
        (void)key_hold(copy->key);
        (void)key_hold(copy->peer);
    }
    return copy;
}

static void free_context(void *context)
{
    struct exchange *exchange = context;

    key_free(exchange->key);
    key_free(exchange->peer);
    OPENSSL_clear_free(exchange, sizeof *exchange);
}

/* KEMs */

static int set_params(void *context, const OSSL_PARAM params[])
{
    struct exchange *exchange = context;
    const struct algorithm *algorithm = exchange->key->algorithm;
    const OSSL_PARAM *param = OSSL_PARAM_locate_const(params, OSSL_KEM_PARAM_IKME);
    struct bytes given;

    if (param == NULL || exchange->decapsulates || algorithm->scheme->encapsulate_with == NULL)
        return 1;
    exchange->has_randomness =
        bytes_from_param(algorithm, param, &given) &&
        algorithm_check_length(algorithm, PROV_R_INVALID_SEED_LENGTH, "ikme", given.length,
                               EXACTLY(algorithm->randomness_bytes));
    if (exchange->has_randomness)
        memcpy(exchange->randomness, given.data, given.length);
    return exchange->has_randomness;
}

static const OSSL_PARAM *settable_params(void *context, void *provider)
{
    static const OSSL_PARAM settable[] = {OSSL_PARAM_octet_string(OSSL_KEM_PARAM_IKME, NULL, 0),
                                          OSSL_PARAM_END};
    const struct exchange *exchange = context;

    (void)provider;
    return settable +
           (exchange != NULL && exchange->key->algorithm->scheme->encapsulate_with == NULL);
}

static int start(struct exchange *exchange, struct key *key, int half, const OSSL_PARAM params[])
{
    key_replace(&exchange->key, key);
    *exchange =
        (struct exchange){.key = key, .decapsulates = half == OSSL_KEYMGMT_SELECT_PRIVATE_KEY};
    return (key_require(key, half) ||
            (key->algorithm->key_manager != NULL && /* as OpenSSL's own says it */
             FAIL(key->algorithm, PROV_R_MISSING_KEY, "the key lacks the half for this"))) &&
           set_params(exchange, params);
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
    struct exchange *exchange = context;
    const struct algorithm *algorithm = exchange->key->algorithm;
    bool ok =
        claim(algorithm, "ciphertext", ciphertext, ciphertext_length,
              algorithm->ciphertext_bytes) &&
        claim(algorithm, "shared secret", secret, secret_length, algorithm->shared_secret_bytes);

    /* EVP_PKEY_encapsulate refuses a buffer for the ciphertext without one for the secret. */
    if (ciphertext == NULL)
        return ok;
    if (!exchange->has_randomness)
        return ok && algorithm->scheme->encapsulate(exchange->key, ciphertext, secret);
    ok = ok && algorithm->scheme->encapsulate_with(exchange->key, ciphertext, secret,
                                                   exchange->randomness);
    exchange->has_randomness = false;
    OPENSSL_cleanse(exchange->randomness, sizeof exchange->randomness);
    return ok;
}

static int decapsulate(void *context, uint8_t *secret, size_t *secret_length,
                       const uint8_t *ciphertext, size_t ciphertext_length)
{
    const struct exchange *exchange = context;
    const struct algorithm *algorithm = exchange->key->algorithm;
    int reason = algorithm->key_manager != NULL ? PROV_R_WRONG_CIPHERTEXT_SIZE : PROV_R_BAD_LENGTH;

    if (!claim(algorithm, "shared secret", secret, secret_length, algorithm->shared_secret_bytes))
        return 0;
    return secret == NULL ||
           (algorithm_check_length(algorithm, reason, "ciphertext", ciphertext_length,
                                   EXACTLY(algorithm->ciphertext_bytes)) &&
            algorithm->scheme->decapsulate(exchange->key, ciphertext, secret));
}

/* A row that takes no randomness starts after the functions for its parameter. */
enum { PARAMETER_FUNCTIONS = 2 };

static const OSSL_DISPATCH kem_functions[] = {
    FUNCTION(KEM_SET_CTX_PARAMS, set_params), FUNCTION(KEM_SETTABLE_CTX_PARAMS, settable_params),
    FUNCTION(KEM_NEWCTX, new_context),        FUNCTION(KEM_DUPCTX, duplicate_context),
    FUNCTION(KEM_FREECTX, free_context),      FUNCTION(KEM_ENCAPSULATE_INIT, encapsulate_init),
    FUNCTION(KEM_ENCAPSULATE, encapsulate),   FUNCTION(KEM_DECAPSULATE_INIT, decapsulate_init),
    FUNCTION(KEM_DECAPSULATE, decapsulate),   OSSL_DISPATCH_END,
};

OSSL_ALGORITHM *kem_entries(const struct algorithm *algorithm, OSSL_ALGORITHM *next)
{
    /* OpenSSL's hybrid accepts parameters too, and ignores them. */
    bool has_parameters =
        algorithm->scheme->encapsulate_with != NULL || algorithm->key_manager != NULL;

    if (algorithm_exchanges_keys(algorithm))
        *next++ = ENTRY(algorithm, "", kem_functions + (has_parameters ? 0 : PARAMETER_FUNCTIONS));
    return next;
}

/* Diffie-Hellman */

static int derive_init(void *context, void *key, const OSSL_PARAM params[])
{
    (void)params;
    key_replace(&((struct exchange *)context)->key, key);
    return 1;
}

static int set_peer(void *context, void *key)
{
    key_replace(&((struct exchange *)context)->peer, key);
    return 1;
}

static int derive(void *context, uint8_t *secret, size_t *length, size_t room)
{
    const struct exchange *exchange = context;
    const struct algorithm *algorithm = exchange->key->algorithm;
    size_t needed = algorithm->shared_secret_bytes;

    if (exchange->key->secret_key.data == NULL)
        return FAIL(algorithm, PROV_R_MISSING_KEY, "the key has no private half");
    if (exchange->peer == NULL || exchange->peer->algorithm != algorithm)
        return FAIL(algorithm, PROV_R_MISSING_KEY, "the peer's public key is missing");
    if (secret != NULL && room < needed)
        return FAIL(algorithm, PROV_R_OUTPUT_BUFFER_TOO_SMALL,
                    "the shared secret needs %zu bytes, and the buffer has %zu", needed, room);
    if (secret != NULL && exchange->peer->public_key.data == NULL)
        return FAIL(algorithm, PROV_R_FAILED_DURING_DERIVATION, "the peer's key is empty");
    if (secret != NULL &&
        !algorithm->scheme->derive(exchange->key, exchange->peer->public_key.data, secret))
        return 0;
    *length = needed;
    return 1;
}

static const OSSL_DISPATCH derive_functions[] = {
    FUNCTION(KEYEXCH_NEWCTX, new_context),
    FUNCTION(KEYEXCH_DUPCTX, duplicate_context),
    FUNCTION(KEYEXCH_FREECTX, free_context),
    FUNCTION(KEYEXCH_INIT, derive_init),
    FUNCTION(KEYEXCH_SET_PEER, set_peer),
    FUNCTION(KEYEXCH_DERIVE, derive),
    OSSL_DISPATCH_END,
};

OSSL_ALGORITHM *exchange_entries(const struct algorithm *algorithm, OSSL_ALGORITHM *next)
{
    if (algorithm->scheme->derive != NULL)
        *next++ = ENTRY(algorithm, "", derive_functions);
    return next;
}
