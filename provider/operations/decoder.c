/* Two DER decoders per algorithm. The default provider strips PEM and decrypts before them. */
#include "core/error.h"
#include "core/provider.h"
#include "operations/der.h"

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
    BIO *in = BIO_new_from_core_bio(algorithm->provider->streams, core_in);
    void *key = key_new(algorithm);
    bool stands_aside = algorithm->key_manager != NULL; /* so that errors are OpenSSL's */

    if (stands_aside)
        (void)ERR_set_mark();

    enum der_result result = in != NULL && key != NULL ? read_key(key, in) : DER_INVALID;
    if (stands_aside) {
        (void)ERR_pop_to_mark();
        result = result == DER_READ ? DER_READ : DER_NOT_OURS;
    }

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

#define DECODER(functions, half)                                                                   \
    static const OSSL_DISPATCH OF_ROW(functions)[] = {                                             \
        FUNCTION(DECODER_NEWCTX, OF_ROW(new_context)),                                             \
        FUNCTION(DECODER_FREECTX, free_context),                                                   \
        FUNCTION(DECODER_DOES_SELECTION, der_does_##half),                                         \
        FUNCTION(DECODER_DECODE, decode_##half),                                                   \
        OSSL_DISPATCH_END,                                                                         \
    };
#define ALGORITHM(...)                                                                             \
    static void *OF_ROW(new_context)(void *provider)                                               \
    {                                                                                              \
        return (void *)THIS_ROW(provider);                                                         \
    }                                                                                              \
    DECODER(private_functions, private)                                                            \
    DECODER(public_functions, public)
#include "algorithms.def"
#undef ALGORITHM

OSSL_ALGORITHM *decoder_entries(const struct algorithm *algorithm, OSSL_ALGORITHM *next)
{
    static const struct decoders {
        const OSSL_DISPATCH *private_key, *public_key;
    } rows[ROW_COUNT] = {
#define ALGORITHM(...) {OF_ROW(private_functions), OF_ROW(public_functions)},
#include "algorithms.def"
#undef ALGORITHM
    };
    const struct decoders *row = &rows[ROW_OF(algorithm)];

    if (algorithm->oid == NULL)
        return next;
    /* OpenSSL reads the private keys of a row with its own key manager, unless the scheme can. */
    if (algorithm->key_manager == NULL || algorithm->scheme->decode_private != NULL)
        *next++ = ENTRY(algorithm, ",input=der,structure=PrivateKeyInfo", row->private_key);
    *next++ = ENTRY(algorithm, ",input=der,structure=SubjectPublicKeyInfo", row->public_key);
    return next;
}
