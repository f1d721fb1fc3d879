/* Key exchange: encapsulating a shared secret to a public key, and recovering it. */
#include "core/provider.h"
#include "scheme.h"

struct kem {
    const struct key *key; /* the EVP_PKEY_CTX that owns this context keeps the key alive */
};

static void *new_context(void *provider)
{
    (void)provider;
    return OPENSSL_zalloc(sizeof(struct kem));
}

static void *duplicate_context(void *kem)
{
    return OPENSSL_memdup(kem, sizeof(struct kem));
}

static void free_context(void *kem)
{
    OPENSSL_free(kem);
}

static int encapsulate_init(void *context, void *key, const OSSL_PARAM params[])
{
    struct kem *kem = context;

    (void)params;
    kem->key = key;
    return key_require(key, OSSL_KEYMGMT_SELECT_PUBLIC_KEY);
}

static int decapsulate_init(void *context, void *key, const OSSL_PARAM params[])
{
    struct kem *kem = context;

    (void)params;
    kem->key = key;
    return key_require(key, OSSL_KEYMGMT_SELECT_PRIVATE_KEY);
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
    const struct kem *kem = context;
    const struct algorithm *algorithm = kem->key->algorithm;

    if (!claim(algorithm, "ciphertext", ciphertext, ciphertext_length,
               algorithm->ciphertext_bytes) ||
        !claim(algorithm, "shared secret", secret, secret_length, algorithm->shared_secret_bytes))
        return 0;
    /* EVP_PKEY_encapsulate refuses a buffer for the ciphertext without one for the secret. */
    return ciphertext == NULL || algorithm->scheme->encapsulate(kem->key, ciphertext, secret);
}

static int decapsulate(void *context, uint8_t *secret, size_t *secret_length,
                       const uint8_t *ciphertext, size_t ciphertext_length)
{
    const struct kem *kem = context;
    const struct algorithm *algorithm = kem->key->algorithm;

    if (!claim(algorithm, "shared secret", secret, secret_length, algorithm->shared_secret_bytes))
        return 0;
    return secret == NULL ||
           (algorithm_check_length(algorithm, PROV_R_BAD_LENGTH, "ciphertext", ciphertext_length,
                                   EXACTLY(algorithm->ciphertext_bytes)) &&
            algorithm->scheme->decapsulate(kem->key, ciphertext, secret));
}

static const OSSL_DISPATCH functions[] = {
    FUNCTION(KEM_NEWCTX, new_context),      FUNCTION(KEM_DUPCTX, duplicate_context),
    FUNCTION(KEM_FREECTX, free_context),    FUNCTION(KEM_ENCAPSULATE_INIT, encapsulate_init),
    FUNCTION(KEM_ENCAPSULATE, encapsulate), FUNCTION(KEM_DECAPSULATE_INIT, decapsulate_init),
    FUNCTION(KEM_DECAPSULATE, decapsulate), OSSL_DISPATCH_END,
};

static const OSSL_ALGORITHM entries[] = {ENTRY("", functions)};

const struct operation kem_operation = {
    .id = OSSL_OP_KEM, .serves = algorithm_exchanges_keys, .per_row = 1, .entries = entries};
