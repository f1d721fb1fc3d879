/* Writes keys as PKCS#8 (plain or encrypted) and SubjectPublicKeyInfo in DER or PEM, or as text. */
#include "core/error.h"
#include "core/provider.h"
#include "operations/der.h"

#include <openssl/core_names.h>
#include <openssl/params.h>
#include <openssl/pem.h>
#include <openssl/pkcs12.h>

enum { TEXT_INDENT = 4 };

struct encoder {
    const struct provider *provider;
    EVP_CIPHER *cipher;
    /* Stays set if the cipher cannot be fetched, so that the key is not written in the clear. */
    bool must_encrypt;
};

struct request {
    const struct encoder *encoder;
    const struct key *key;
    int selection;
    bool pem;
    OSSL_PASSPHRASE_CALLBACK *ask;
    void *ask_argument;
};

typedef bool writer(const struct request *request, BIO *out);

static void *new_context(void *provider)
{
    struct encoder *encoder = OPENSSL_zalloc(sizeof *encoder);

    if (encoder != NULL)
        encoder->provider = provider;
    return encoder;
}

static void free_context(void *context)
{
    struct encoder *encoder = context;

    EVP_CIPHER_free(encoder->cipher);
    OPENSSL_free(encoder);
}

static const OSSL_PARAM *settable_params(void *provider)
{
    static const OSSL_PARAM settable[] = {
        OSSL_PARAM_utf8_string(OSSL_ENCODER_PARAM_CIPHER, NULL, 0),
        OSSL_PARAM_utf8_string(OSSL_ENCODER_PARAM_PROPERTIES, NULL, 0),
        OSSL_PARAM_END,
    };

    (void)provider;
    return settable;
}

/* OpenSSL sends every encoder the parameters of all, so unknown ones are no error here. */
static int set_params(void *context, const OSSL_PARAM params[])
{
    struct encoder *encoder = context;
    const OSSL_PARAM *cipher = OSSL_PARAM_locate_const(params, OSSL_ENCODER_PARAM_CIPHER);
    const OSSL_PARAM *query = OSSL_PARAM_locate_const(params, OSSL_ENCODER_PARAM_PROPERTIES);
    const char *name = NULL;
    const char *properties = NULL;

    if (cipher == NULL)
        return 1;
    EVP_CIPHER_free(encoder->cipher);
    encoder->cipher = NULL;
    encoder->must_encrypt = true;
    if (!OSSL_PARAM_get_utf8_string_ptr(cipher, &name) ||
        (query != NULL && !OSSL_PARAM_get_utf8_string_ptr(query, &properties)))
        return 0;
    if (name == NULL) {
        encoder->must_encrypt = false;
        return 1;
    }
    encoder->cipher = EVP_CIPHER_fetch(encoder->provider->library, name, properties);
    return encoder->cipher != NULL;
}

static bool written(const struct request *request, int status)
{
    return status > 0 || FAIL(request->key->algorithm, ERR_R_BIO_LIB, "cannot write the key");
}

static X509_SIG *encrypt_info(const struct request *request, PKCS8_PRIV_KEY_INFO *info)
{
    const struct encoder *encoder = request->encoder;
    const struct algorithm *algorithm = request->key->algorithm;
    char passphrase[PEM_BUFSIZE];
    size_t length = 0;
    X509_SIG *sealed = NULL;

    if (encoder->cipher == NULL) {
        (void)FAIL(algorithm, PROV_R_MISSING_CIPHER, "no cipher to encrypt the key with");
    } else if (!request->ask(passphrase, sizeof passphrase, &length, NULL, request->ask_argument)) {
        (void)FAIL(algorithm, PROV_R_UNABLE_TO_GET_PASSPHRASE, "no passphrase for the key");
    } else {
        sealed = PKCS8_encrypt_ex(-1, encoder->cipher, passphrase, (int)length, NULL, 0, 0, info,
                                  encoder->provider->library, NULL);
        if (sealed == NULL)
            (void)FAIL(algorithm, PROV_R_CIPHER_OPERATION_FAILED, "cannot encrypt the key with %s",
                       EVP_CIPHER_get0_name(encoder->cipher));
    }
    OPENSSL_cleanse(passphrase, sizeof passphrase);
    return sealed;
}

static bool write_encrypted(const struct request *request, BIO *out)
{
    PKCS8_PRIV_KEY_INFO *info = der_from_private_key(request->key);
    X509_SIG *sealed = info != NULL ? encrypt_info(request, info) : NULL;
    bool ok = sealed != NULL && written(request, request->pem ? PEM_write_bio_PKCS8(out, sealed)
                                                              : i2d_PKCS8_bio(out, sealed));

    X509_SIG_free(sealed);
    PKCS8_PRIV_KEY_INFO_free(info);
    return ok;
}

/* i2d_PKCS8_PRIV_KEY_INFO_bio would free its copy of the secret without wiping it. */
static int put_private_der(BIO *out, const PKCS8_PRIV_KEY_INFO *info)
{
    uint8_t *der = NULL;
    int length = i2d_PKCS8_PRIV_KEY_INFO(info, &der);

    if (length <= 0)
        return 0;

    int status = BIO_write(out, der, length) == length;
    OPENSSL_clear_free(der, (size_t)length);
    return status;
}

/* `openssl pkey -aes256` asks for the plain structure and sets a cipher. */
static bool write_private(const struct request *request, BIO *out)
{
    if (request->encoder->must_encrypt)
        return write_encrypted(request, out);

    PKCS8_PRIV_KEY_INFO *info = der_from_private_key(request->key);
    bool ok =
        info != NULL && written(request, request->pem ? PEM_write_bio_PKCS8_PRIV_KEY_INFO(out, info)
                                                      : put_private_der(out, info));
    PKCS8_PRIV_KEY_INFO_free(info);
    return ok;
}

static bool write_public(const struct request *request, BIO *out)
{
    X509_PUBKEY *info = der_from_public_key(request->key);
    bool ok = info != NULL && written(request, request->pem ? PEM_write_bio_X509_PUBKEY(out, info)
                                                            : i2d_X509_PUBKEY_bio(out, info));

    X509_PUBKEY_free(info);
    return ok;
}

static bool print_half(BIO *out, const char *label, struct bytes half)
{
    return half.data == NULL || (BIO_printf(out, "%s:\n", label) > 0 &&
                                 ASN1_buf_print(out, half.data, half.length, TEXT_INDENT));
}

/* The layout of OpenSSL's ML-DSA. */
static bool write_text(const struct request *request, BIO *out)
{
    const struct key *key = request->key;
    const struct scheme *scheme = key->algorithm->scheme;
    bool secret = (request->selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY) &&
                  (key->secret_key.data != NULL || scheme->stands_in);

    if (!key_require(key,
                     secret ? OSSL_KEYMGMT_SELECT_PRIVATE_KEY : OSSL_KEYMGMT_SELECT_PUBLIC_KEY))
        return false;
    if (!(request->selection & OSSL_KEYMGMT_SELECT_KEYPAIR) && scheme->stands_in)
        return written(request, print_half(out, "pub", key_public(key)));
    return written(request, BIO_printf(out, "%s %s-Key:\n", key->algorithm->name,
                                       secret ? "Private" : "Public") > 0 &&
                                print_half(out, "priv", secret ? key_secret(key) : NO_BYTES) &&
                                print_half(out, "pub", key_public(key)) &&
                                (scheme->describe == NULL || scheme->describe(key, out)));
}

static int encode(writer *write_key, const struct request *request, OSSL_CORE_BIO *core_out)
{
    /* OpenSSL offers an abstract key only when it chains encoders, and none leads to ours. */
    if (request->key == NULL)
        return 0;

    BIO *out = BIO_new_from_core_bio(request->encoder->provider->streams, core_out);
    bool ok = out != NULL ? write_key(request, out) : FAIL_MEMORY(request->key->algorithm);
    BIO_free(out);
    return ok;
}

#define ENCODER(name, write_key, is_pem, does_selection, set)                                      \
    static int encode_##name(void *context, OSSL_CORE_BIO *out, const void *key,                   \
                             const OSSL_PARAM abstract[], int selection,                           \
                             OSSL_PASSPHRASE_CALLBACK *ask, void *ask_argument)                    \
    {                                                                                              \
        const struct request request = {context, key, selection, is_pem, ask, ask_argument};       \
                                                                                                   \
        (void)abstract;                                                                            \
        return encode(write_key, &request, out);                                                   \
    }                                                                                              \
    static const OSSL_DISPATCH name[] = {                                                          \
        FUNCTION(ENCODER_NEWCTX, new_context),                                                     \
        FUNCTION(ENCODER_FREECTX, free_context),                                                   \
        FUNCTION(ENCODER_SETTABLE_CTX_PARAMS, settable_params),                                    \
        FUNCTION(ENCODER_SET_CTX_PARAMS, set),                                                     \
        FUNCTION(ENCODER_DOES_SELECTION, does_selection),                                          \
        FUNCTION(ENCODER_ENCODE, encode_##name),                                                   \
        OSSL_DISPATCH_END,                                                                         \
    };

ENCODER(encrypted_der, write_encrypted, false, der_does_private, set_params)
ENCODER(encrypted_pem, write_encrypted, true, der_does_private, set_params)
ENCODER(private_der, write_private, false, der_does_private, set_params)
ENCODER(private_pem, write_private, true, der_does_private, set_params)
ENCODER(public_der, write_public, false, der_does_public, set_params)
ENCODER(public_pem, write_public, true, der_does_public, set_params)
ENCODER(text, write_text, false, NULL, NULL) /* for any selection, and with no cipher */

OSSL_ALGORITHM *encoder_entries(const struct algorithm *algorithm, OSSL_ALGORITHM *next)
{
    /* Only an algorithm with an OID has files, and some leave theirs to OpenSSL. */
    if (algorithm->oid == NULL || algorithm->key_manager != NULL)
        return next;
    *next++ = ENTRY(algorithm, ",output=der,structure=EncryptedPrivateKeyInfo", encrypted_der);
    *next++ = ENTRY(algorithm, ",output=pem,structure=EncryptedPrivateKeyInfo", encrypted_pem);
    *next++ = ENTRY(algorithm, ",output=der,structure=PrivateKeyInfo", private_der);
    *next++ = ENTRY(algorithm, ",output=pem,structure=PrivateKeyInfo", private_pem);
    *next++ = ENTRY(algorithm, ",output=der,structure=SubjectPublicKeyInfo", public_der);
    *next++ = ENTRY(algorithm, ",output=pem,structure=SubjectPublicKeyInfo", public_pem);
    *next++ = ENTRY(algorithm, ",output=text", text);
    return next;
}
