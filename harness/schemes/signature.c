/* Signing and verifying whole messages, which is how X.509 and TLS 1.3 use a scheme. */
#include <stdio.h>

#include "scheme.h"

struct operation {
    const struct key *key;
};

static void *operation_new(void *scheme, const char *properties)
{
    (void)scheme, (void)properties;
    return OPENSSL_zalloc(sizeof(struct operation));
}

static void *operation_copy(void *operation)
{
    return OPENSSL_memdup(operation, sizeof(struct operation));
}

static void operation_free(void *operation)
{
    OPENSSL_free(operation);
}

static int start(void *opaque, const char *digest, void *key, const OSSL_PARAM params[])
{
    (void)params;
    struct operation *operation = opaque;
    if (key != NULL)
        operation->key = key;
    return operation->key != NULL && operation->key->bytes != NULL &&
           (digest == NULL || digest[0] == '\0');
}

static int sign(void *opaque, unsigned char *signature, size_t *size, size_t room,
                const unsigned char *message, size_t message_size)
{
    const struct key *key = ((const struct operation *)opaque)->key;
    const struct scheme *scheme = key->scheme;
    *size = scheme->signature_size;
    if (signature == NULL)
        return 1;
    if (!key->can_sign || room < *size)
        return 0;
    if (!scheme->has_library)
        return made_up_sign(key, signature, message, message_size);
    if (library_sign(&scheme->library, signature, size, message, message_size,
                     key->bytes + scheme->public_size))
        return 1;
    (void)fprintf(stderr, "plug-in scheme %s: crypto_sign failed, or gave over %zu bytes\n",
                  scheme->name, scheme->signature_size);
    return 0;
}

static int verify(void *opaque, const unsigned char *signature, size_t size,
                  const unsigned char *message, size_t message_size)
{
    const struct key *key = ((const struct operation *)opaque)->key;
    if (!key->scheme->has_library)
        return made_up_verify(key, signature, size, message, message_size);
    return library_verify(&key->scheme->library, signature, size, message, message_size,
                          key->bytes);
}

static int get_params(void *opaque, OSSL_PARAM params[])
{
    const struct key *key = ((const struct operation *)opaque)->key;
    OSSL_PARAM *param = OSSL_PARAM_locate(params, OSSL_SIGNATURE_PARAM_ALGORITHM_ID);
    return param == NULL ||
           (key != NULL && OSSL_PARAM_set_octet_string(param, key->scheme->identifier,
                                                       key->scheme->identifier_size));
}

static const OSSL_PARAM *gettable_params(void *operation, void *scheme)
{
    static const OSSL_PARAM GETTABLE[] = {
        OSSL_PARAM_octet_string(OSSL_SIGNATURE_PARAM_ALGORITHM_ID, NULL, 0), OSSL_PARAM_END};
    (void)operation, (void)scheme;
    return GETTABLE;
}

const OSSL_DISPATCH SIGNATURE[] = {
    CALL(SIGNATURE_NEWCTX, operation_new),
    CALL(SIGNATURE_DUPCTX, operation_copy),
    CALL(SIGNATURE_FREECTX, operation_free),
    CALL(SIGNATURE_DIGEST_SIGN_INIT, start),
    CALL(SIGNATURE_DIGEST_SIGN, sign),
    CALL(SIGNATURE_DIGEST_VERIFY_INIT, start),
    CALL(SIGNATURE_DIGEST_VERIFY, verify),
    CALL(SIGNATURE_GET_CTX_PARAMS, get_params),
    CALL(SIGNATURE_GETTABLE_CTX_PARAMS, gettable_params),
    OSSL_DISPATCH_END,
};
