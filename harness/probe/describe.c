/* Try a key of each named algorithm: its sizes, and whether libssl can sign a handshake with it. */
#include <stdlib.h>
#include <string.h>

#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/provider.h>
#include <openssl/x509.h>

#include "output.h"
#include "tls.h"

struct scheme_search {
    const EVP_PKEY *key;
    char *scheme;
};

/* The inverse of name_key. */
static EVP_PKEY *generate(const char *name, const char *properties)
{
    if (strncmp(name, "RSA-", strlen("RSA-")) == 0)
        return EVP_RSA_gen(strtoul(name + strlen("RSA-"), NULL, 10));
    if (strncmp(name, "ECDSA-P", strlen("ECDSA-P")) == 0) {
        char curve[KEY_NAME_SIZE];
        (void)snprintf(curve, sizeof curve, "P-%s", name + strlen("ECDSA-P"));
        return EVP_EC_gen(curve);
    }
    EVP_PKEY *key = NULL;
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(NULL, name, properties);
    if (context != NULL && EVP_PKEY_keygen_init(context) == 1)
        EVP_PKEY_keygen(context, &key);
    EVP_PKEY_CTX_free(context);
    return key;
}

/* The key's size in a certificate, or 0 if it cannot go into one. */
static int public_key_bytes(EVP_PKEY *key)
{
    X509_PUBKEY *encoded = NULL;
    const unsigned char *bytes = NULL;
    int size = 0;
    if (X509_PUBKEY_set(&encoded, key) == 1)
        X509_PUBKEY_get0_param(NULL, &bytes, &size, NULL, encoded);
    X509_PUBKEY_free(encoded);
    return size;
}

static const char *text_of(const OSSL_PARAM params[], const char *key)
{
    const OSSL_PARAM *param = OSSL_PARAM_locate_const(params, key);
    return param != NULL && param->data_type == OSSL_PARAM_UTF8_STRING ? param->data : NULL;
}

static int match_scheme(const OSSL_PARAM params[], void *argument)
{
    struct scheme_search *search = argument;
    /* libssl looks for the key type in this order. */
    const char *type = text_of(params, OSSL_CAPABILITY_TLS_SIGALG_KEYTYPE);
    if (type == NULL)
        type = text_of(params, OSSL_CAPABILITY_TLS_SIGALG_SIG_NAME);
    if (type == NULL)
        type = text_of(params, OSSL_CAPABILITY_TLS_SIGALG_NAME);
    const char *scheme = text_of(params, OSSL_CAPABILITY_TLS_SIGALG_IANA_NAME);
    if (type != NULL && scheme != NULL && search->scheme == NULL &&
        EVP_PKEY_is_a(search->key, type))
        search->scheme = OPENSSL_strdup(scheme);
    return 1;
}

/* The TLS signature scheme that the key's provider declares. libssl's own have none. */
static void put_scheme(const EVP_PKEY *key)
{
    struct scheme_search search = {.key = key};
    OSSL_PROVIDER_get_capabilities(EVP_PKEY_get0_provider(key), "TLS-SIGALG", match_scheme,
                                   &search);
    put_text("scheme", search.scheme);
    OPENSSL_free(search.scheme);
}

/* One signature's time, for estimates only. Returns -1 if the key cannot sign. */
static long long time_signing(EVP_PKEY *key, const char *properties)
{
    static const unsigned char message[] = "crosstls";
    size_t size = (size_t)EVP_PKEY_get_size(key);
    unsigned char *signature = OPENSSL_malloc(size);
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    const long long before_us = clock_us(CLOCK_THREAD_CPUTIME_ID);
    bool made = signature != NULL && context != NULL &&
                EVP_DigestSignInit_ex(context, NULL, NULL, NULL, properties, key, NULL) == 1 &&
                EVP_DigestSign(context, signature, &size, message, sizeof message) == 1;
    const long long spent_us = clock_us(CLOCK_THREAD_CPUTIME_ID) - before_us;
    EVP_MD_CTX_free(context);
    OPENSSL_free(signature);
    return made ? spent_us : -1;
}

static void describe(SSL_CTX *context, const char *name, const char *properties)
{
    EVP_PKEY *key = generate(name, properties);
    put_text("name", name);
    if (key != NULL) {
        const long long sign_us =
            SSL_CTX_use_PrivateKey(context, key) == 1 ? time_signing(key, properties) : -1;
        put_number("public_key_bytes", public_key_bytes(key));
        put_number("signature_bytes", EVP_PKEY_get_size(key));
        put_number("security_bits", EVP_PKEY_get_security_bits(key));
        if (sign_us >= 0)
            put_number("sign_us", sign_us);
        put_text("provider", OSSL_PROVIDER_get0_name(EVP_PKEY_get0_provider(key)));
        put_scheme(key);
    }
    end_line();
    EVP_PKEY_free(key);
    ERR_clear_error();
}

int run_describe(const struct options *options)
{
    SSL_CTX *context = new_context(TLS_server_method(), options);
    for (char **name = options->operands; *name != NULL; name++)
        describe(context, *name, options->properties);
    SSL_CTX_free(context);
    return EXIT_SUCCESS;
}
