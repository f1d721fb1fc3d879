/* Two DER decoders per algorithm. The default provider strips PEM and decrypts before them. */
#include "der.h"
#include "error.h"
#include "provider.h"

#include <openssl/core_names.h>
#include <openssl/core_object.h>
#include <openssl/params.h>

typedef enum der_result reader(struct key *key, BIO *in);

/* The key manager's load function takes the key, and leaves NULL in `*slot`. */
static int hand_over(const struct algorithm *algorithm, void **slot, OSSL_CALLBACK *callback,
                     void *argument)
{
    int type = OSSL_OBJECT_PKEY;
    const OSSL_PARAM params[] = {
        OSSL_PARAM_int(OSSL_OBJECT_PARAM_TYPE, &type),
        OSSL_PARAM_construct_utf8_string(OSSL_OBJECT_PARAM_DATA_TYPE, (char *)algorithm->name, 0),
        OSSL_PARAM_octet_string(OSSL_OBJECT_PARAM_REFERENCE, (void *)slot, sizeof *slot),
        OSSL_PARAM_END,
    };

    return callback(params, argument);
}

/* Success without a callback lets OpenSSL try the next decoder; failure stops it with our error. */
static int decode(const struct algorithm *algorithm, reader *read_key, OSSL_CORE_BIO *core_in,
                  OSSL_CALLBACK *callback, void *argument)
{
    BIO *in = BIO_new_from_core_bio(algorithm->provider->library, core_in);
    void *key = key_new(algorithm);
    enum der_result result = in != NULL && key != NULL ? read_key(key, in) : DER_INVALID;
    int ok = result == DER_READ ? hand_over(algorithm, &key, callback, argument)
                                : result == DER_NOT_OURS;

    if (result == DER_INVALID)
        error_show_in_openssl_command();
    key_free(key);
    BIO_free(in);
    return ok;
}

#define DECODE_FUNCTION(function, read_key)                                                        \
    static int function(void *algorithm, OSSL_CORE_BIO *in, int selection,                         \
                        OSSL_CALLBACK *callback, void *argument, OSSL_PASSPHRASE_CALLBACK *ask,    \
                        void *ask_argument)                                                        \
    {                                                                                              \
        (void)selection;                                                                           \
        (void)ask;                                                                                 \
        (void)ask_argument;                                                                        \
        return decode(algorithm, read_key, in, callback, argument);                                \
    }

DECODE_FUNCTION(decode_private, der_read_private_key)
DECODE_FUNCTION(decode_public, der_read_public_key)

/* A decoder's context is its row, which the provider owns. */
static void free_context(void *algorithm)
{
    (void)algorithm;
}

#define DECODER(name, half)                                                                        \
    static const OSSL_DISPATCH name##_##half[] = {                                                 \
        FUNCTION(DECODER_NEWCTX, name##_new_context),                                              \
        FUNCTION(DECODER_FREECTX, free_context),                                                   \
        FUNCTION(DECODER_DOES_SELECTION, der_does_##half),                                         \
        FUNCTION(DECODER_DECODE, decode_##half),                                                   \
        OSSL_DISPATCH_END,                                                                         \
    };
#define ALGORITHM(name, ...)                                                                       \
    static void *name##_new_context(void *provider)                                                \
    {                                                                                              \
        return (void *)ALGORITHM_OF(provider, name);                                               \
    }                                                                                              \
    DECODER(name, private)                                                                         \
    DECODER(name, public)
#include "algorithms.def"
#undef ALGORITHM

static const OSSL_ALGORITHM entries[] = {
#define ALGORITHM(name, category, oid, ...)                                                        \
    ENTRY(name, oid, ",input=der,structure=PrivateKeyInfo", name##_private)                        \
    ENTRY(name, oid, ",input=der,structure=SubjectPublicKeyInfo", name##_public)
#include "algorithms.def"
#undef ALGORITHM
};

const struct operation decoder_operation = {OSSL_OP_DECODER,
                                            sizeof entries / sizeof *entries / ROW_COUNT, entries};
