#include "tls.h"

#include <string.h>

#include <openssl/ec.h>
#include <openssl/err.h>

#include "certificates.h"
#include "output.h"
#include "stapling.h"

/* The protocol's limit on a Certificate message. Stock OpenSSL stops at 100 KiB. */
enum { MAX_CERTIFICATE_LIST = (1 << 24) - 1 };
enum { TICKET_LIFETIME_S = 7 * 24 * 3600 };

static const char *const COMPRESSIONS[TLSEXT_comp_cert_limit] = {
    [TLSEXT_comp_cert_none] = "none",
    [TLSEXT_comp_cert_zlib] = "zlib",
    [TLSEXT_comp_cert_brotli] = "brotli",
    [TLSEXT_comp_cert_zstd] = "zstd",
};

const char *compression_name(int algorithm)
{
    return algorithm >= 0 && algorithm < TLSEXT_comp_cert_limit ? COMPRESSIONS[algorithm]
                                                                : "unknown";
}

/* Curves of one size differ in speed, so only NIST's go by their size. */
static void name_curve(const EVP_PKEY *key, char name[KEY_NAME_SIZE])
{
    char curve[KEY_NAME_SIZE / 2] = "explicit";
    EVP_PKEY_get_group_name(key, curve, sizeof curve, NULL);
    const char *nist = EC_curve_nid2nist(OBJ_sn2nid(curve));
    if (nist != NULL && nist[0] == 'P')
        (void)snprintf(name, KEY_NAME_SIZE, "ECDSA-P%d", EVP_PKEY_get_bits(key));
    else
        (void)snprintf(name, KEY_NAME_SIZE, "ECDSA-%s", curve);
}

void name_key(const EVP_PKEY *key, char name[KEY_NAME_SIZE])
{
    const char *type = EVP_PKEY_get0_type_name(key);
    if (type == NULL)
        type = "unknown";
    /* A provider may put the short name of an OID first, where OpenSSL's own has the long one. */
    if (strncmp(type, "id-", strlen("id-")) == 0)
        type += strlen("id-");
    /* A key that is restricted to PSS has the sizes and the speed of any RSA key. */
    if (strcmp(type, "RSA") == 0 || strcmp(type, "RSA-PSS") == 0)
        (void)snprintf(name, KEY_NAME_SIZE, "RSA-%d", EVP_PKEY_get_bits(key));
    else if (strcmp(type, "EC") == 0)
        name_curve(key, name);
    else
        (void)snprintf(name, KEY_NAME_SIZE, "%s", type);
}

static void load_configuration(void)
{
    if (OPENSSL_init_ssl(OPENSSL_INIT_LOAD_CONFIG, NULL) == 1)
        return;
    const char *detail = "";
    ERR_peek_error_data(&detail, NULL);
    die("cannot load the providers (%s)", detail);
}

static void load_identity(SSL_CTX *context, const struct options *options)
{
    if (options->key == NULL)
        die("--chain needs --key");
    if (SSL_CTX_use_certificate_chain_file(context, options->chain) != 1)
        die("libssl cannot use the certificates in %s", options->chain);
    if (SSL_CTX_use_PrivateKey_file(context, options->key, SSL_FILETYPE_PEM) != 1 ||
        SSL_CTX_check_private_key(context) != 1)
        die("libssl cannot use the key in %s", options->key);
}

/* A server sends only a chain that it has compressed beforehand. SSL_CTX_compress_certs would pass
 * over every key type that a provider adds to libssl, ML-DSA included. */
static void compress_chain(SSL_CTX *context, int algorithm)
{
    unsigned char *compressed = NULL;
    size_t plain_size = 0;
    size_t size = SSL_CTX_get1_compressed_cert(context, algorithm, &compressed, &plain_size);
    if (size == 0 ||
        SSL_CTX_set1_compressed_cert(context, algorithm, compressed, size, plain_size) != 1)
        die("cannot compress the chain with %s", compression_name(algorithm));
    OPENSSL_free(compressed);
}

static void set_compression(SSL_CTX *context, const char *name, bool is_server)
{
    if (strcmp(name, "none") == 0) {
        SSL_CTX_set_options(context, SSL_OP_NO_TX_CERTIFICATE_COMPRESSION |
                                         SSL_OP_NO_RX_CERTIFICATE_COMPRESSION);
        return;
    }
    int algorithm = TLSEXT_comp_cert_zlib;
    while (algorithm < TLSEXT_comp_cert_limit && strcmp(name, COMPRESSIONS[algorithm]) != 0)
        algorithm++;
    if (algorithm == TLSEXT_comp_cert_limit ||
        SSL_CTX_set1_cert_comp_preference(context, &algorithm, 1) != 1)
        die("this OpenSSL has no %s certificate compression", name);
    if (is_server)
        compress_chain(context, algorithm);
}

/* For a server that is not ours: asks for a staple and for SCTs, and demands neither. Any
 * certificate in the trust file ends a chain, as in curl. */
static void be_ordinary(SSL_CTX *context)
{
    X509_STORE_set_flags(SSL_CTX_get_cert_store(context), X509_V_FLAG_PARTIAL_CHAIN);
    SSL_CTX_set_tlsext_status_type(context, TLSEXT_STATUSTYPE_ocsp);
    SSL_CTX_set_tlsext_status_cb(context, heed_staple);
    /* Without callbacks the extension is sent empty, and its answer is taken unread. */
    if (SSL_CTX_add_custom_ext(context, TLSEXT_TYPE_signed_certificate_timestamp,
                               SSL_EXT_CLIENT_HELLO | SSL_EXT_TLS1_3_CERTIFICATE, NULL, NULL, NULL,
                               NULL, NULL) != 1)
        die("cannot ask for SCTs");
}

SSL_CTX *new_context(const SSL_METHOD *method, const struct options *options)
{
    load_configuration();
    SSL_CTX *context = SSL_CTX_new_ex(NULL, options->properties, method);
    if (context == NULL || SSL_CTX_set_min_proto_version(context, TLS1_3_VERSION) != 1)
        die("cannot set up TLS 1.3");
    SSL_CTX_set_max_cert_list(context, MAX_CERTIFICATE_LIST);
    /* Send what the chain file holds, without certificates from the trust file. */
    SSL_CTX_set_mode(context, SSL_MODE_NO_AUTO_CHAIN);
    SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);

    if (options->group != NULL && SSL_CTX_set1_groups_list(context, options->group) != 1)
        die("unknown group %s", options->group);
    if (options->signatures != NULL && SSL_CTX_set1_sigalgs_list(context, options->signatures) != 1)
        die("unknown signature scheme in %s", options->signatures);
    if (options->trust != NULL) {
        if (SSL_CTX_load_verify_file(context, options->trust) != 1)
            die("cannot load the certificates in %s", options->trust);
        SSL_CTX_set_verify(context, SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT, NULL);
    }
    const bool is_server = method == TLS_server_method();
    set_up_certificates(context, options, is_server);
    if (options->chain != NULL)
        load_identity(context, options);
    if (options->ordinary) /* libssl offers every compression that it has. */
        be_ordinary(context);
    else
        set_compression(context, options->compression, is_server);
    return context;
}

SSL_CTX *new_server_context(const struct options *options)
{
    if (options->chain == NULL)
        die("the server needs --chain and --key");
    SSL_CTX *context = new_context(TLS_server_method(), options);
    SSL_CTX_set_num_tickets(context, options->resume ? 1 : 0);
    SSL_CTX_set_timeout(context, TICKET_LIFETIME_S);
    return context;
}
