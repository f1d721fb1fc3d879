/* libFuzzer target. The input goes to the key decoders, to the certificate parser, and to
 * verification as a signature. A key that loads must survive a round trip and be usable. */
#include <openssl/decoder.h>
#include <openssl/encoder.h>
#include <openssl/err.h>
#include <openssl/provider.h>
#include <openssl/x509.h>
#include <stdlib.h>

#define REQUIRE(condition) ((condition) ? (void)0 : abort())

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t length);

static OSSL_PROVIDER *volatile providers[2]; /* kept, so that they are no leak */
static EVP_PKEY *verifier;

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc;
    (void)argv;
    REQUIRE(OSSL_PROVIDER_add_builtin(NULL, "cross", OSSL_provider_init));
    providers[0] = OSSL_PROVIDER_load(NULL, "default");
    providers[1] = OSSL_PROVIDER_load(NULL, "cross");
    REQUIRE(providers[0] != NULL && providers[1] != NULL);
    verifier = EVP_PKEY_Q_keygen(NULL, NULL, "CROSSrsdpg128fast");
    REQUIRE(verifier != NULL);
    return 0;
}

static EVP_PKEY *decode(const uint8_t *data, size_t length)
{
    EVP_PKEY *key = NULL;
    OSSL_DECODER_CTX *decoder =
        OSSL_DECODER_CTX_new_for_pkey(&key, NULL, NULL, NULL, 0, NULL, NULL);

    REQUIRE(decoder != NULL);
    (void)OSSL_DECODER_from_data(decoder, &data, &length);
    OSSL_DECODER_CTX_free(decoder);
    return key;
}

static void round_trip(const EVP_PKEY *key)
{
    if (key == NULL || EVP_PKEY_get0_provider(key) != EVP_PKEY_get0_provider(verifier))
        return;

    size_t secret_length = 0;
    uint8_t *der = NULL;
    int length = EVP_PKEY_get_octet_string_param(key, "priv", NULL, 0, &secret_length)
                     ? i2d_PrivateKey(key, &der)
                     : i2d_PUBKEY(key, &der);
    REQUIRE(length > 0);

    EVP_PKEY *again = decode(der, (size_t)length);
    REQUIRE(again != NULL && EVP_PKEY_eq(again, key) == 1);
    EVP_PKEY_free(again);
    OPENSSL_free(der);
}

static void try_certificate(const uint8_t *data, size_t length)
{
    X509 *certificate = d2i_X509(NULL, &data, (long)length);
    EVP_PKEY *key = certificate != NULL ? X509_get0_pubkey(certificate) : NULL;

    if (key != NULL)
        (void)X509_verify(certificate, key);
    round_trip(key);
    X509_free(certificate);
}

/* The key was made in this process, so no input is one of its signatures. */
static void try_signature(const uint8_t *data, size_t length)
{
    EVP_MD_CTX *context = EVP_MD_CTX_new();

    REQUIRE(EVP_DigestVerifyInit(context, NULL, NULL, NULL, verifier));
    REQUIRE(EVP_DigestVerify(context, data, length, NULL, 0) == 0);
    EVP_MD_CTX_free(context);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t length)
{
    EVP_PKEY *key = decode(data, length);

    round_trip(key);
    EVP_PKEY_free(key);
    try_certificate(data, length);
    try_signature(data, length);
    ERR_clear_error();
    return 0;
}
