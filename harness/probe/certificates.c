#include "certificates.h"

#include <stdio.h>
#include <string.h>

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include "merkle.h"
#include "output.h"
#include "sct.h"
#include "stapling.h"

enum profile { BARE, WEBPKI, RAW_KEY, MTC, MTC_LANDMARK, PROFILE_COUNT };

static const char *const PROFILES[PROFILE_COUNT] = {"bare", "webpki", "raw-key", "mtc",
                                                    "mtc-landmark"};

/* What a client demands beyond a chain that verifies. A process has one client. */
static struct {
    enum profile profile;
    bool ocsp;
    struct witnesses keys; /* The logs, the cosigners, or the one raw key. */
    bool has_landmark;
    unsigned char landmark[MERKLE_SUBTREE_BYTES];
    char evidence[32];
} demands;

/* A connection has a pointer here once it has met the demands. */
static int met_index = -1;

static enum profile parse_profile(const char *name)
{
    for (enum profile profile = BARE; profile < PROFILE_COUNT; profile++)
        if (strcmp(name, PROFILES[profile]) == 0)
            return profile;
    die("unknown certificate profile %s", name);
}

static void read_trust(const char *path, const char *properties)
{
    BIO *file = BIO_new_file(path, "r");
    if (file == NULL)
        die("cannot read %s", path);
    char *label = NULL;
    char *header = NULL;
    unsigned char *data = NULL;
    for (long size = 0; PEM_read_bio(file, &label, &header, &data, &size) == 1;) {
        const unsigned char *cursor = data;
        if (strcmp(label, PEM_STRING_PUBLIC) == 0 &&
            !witnesses_add(&demands.keys, d2i_PUBKEY_ex(NULL, &cursor, size, NULL, properties),
                           properties))
            die("cannot use a public key in %s", path);
        if (strcmp(label, MERKLE_LANDMARK_LABEL) == 0 && size == sizeof demands.landmark) {
            memcpy(demands.landmark, data, sizeof demands.landmark);
            demands.has_landmark = true;
        }
        OPENSSL_free(label);
        OPENSSL_free(header);
        OPENSSL_free(data);
    }
    if (ERR_GET_REASON(ERR_peek_last_error()) != PEM_R_NO_START_LINE)
        die("%s is damaged", path);
    ERR_clear_error();
    BIO_free(file);
}

static const char *check_chain(X509_STORE_CTX *store, SSL *ssl)
{
    const STACK_OF(X509) *chain = X509_STORE_CTX_get0_chain(store);
    if (sk_X509_num(chain) < 2)
        return "the server's certificate has no issuer";
    X509 *leaf = sk_X509_value(chain, 0);
    X509 *issuer = sk_X509_value(chain, 1);
    const char *fault = demands.keys.count > 0 ? sct_check(leaf, issuer, &demands.keys) : NULL;
    return fault == NULL && demands.ocsp ? check_staple(ssl, leaf, issuer) : fault;
}

static const char *check_raw_key(const X509_STORE_CTX *store)
{
    const EVP_PKEY *key = X509_STORE_CTX_get0_rpk(store);
    if (key == NULL)
        return "the server sent a certificate, not a raw key";
    return demands.keys.count == 1 && EVP_PKEY_eq(key, demands.keys.each[0].key) == 1
               ? NULL
               : "the server's raw key is not the trusted one";
}

static const char *check_merkle(const X509_STORE_CTX *store)
{
    X509 *leaf = X509_STORE_CTX_get0_cert(store);
    const char *host = X509_VERIFY_PARAM_get0_host(X509_STORE_CTX_get0_param(store), 0);
    if (host == NULL || X509_check_host(leaf, host, 0, 0, NULL) != 1)
        return "hostname mismatch";
    if (X509_check_purpose(leaf, X509_PURPOSE_SSL_SERVER, 0) != 1)
        return "the certificate is not for a TLS server";
    if (X509_cmp_timeframe(NULL, X509_get0_notBefore(leaf), X509_get0_notAfter(leaf)) != 0)
        return "the certificate has expired, or is not yet valid";
    return merkle_check(leaf, &demands.keys, demands.has_landmark ? demands.landmark : NULL);
}

static int verify(X509_STORE_CTX *store, void *unused)
{
    (void)unused;
    SSL *ssl = X509_STORE_CTX_get_ex_data(store, SSL_get_ex_data_X509_STORE_CTX_idx());
    const char *fault = NULL;
    if (demands.profile == RAW_KEY)
        fault = check_raw_key(store);
    else if (demands.profile == MTC || demands.profile == MTC_LANDMARK)
        fault = check_merkle(store);
    else if (X509_verify_cert(store) == 1)
        fault = check_chain(store, ssl);
    else
        return 0;
    if (fault != NULL) {
        ERR_clear_error();
        die("verify error: %s", fault);
    }
    return SSL_set_ex_data(ssl, met_index, &demands);
}

static void name_evidence(void)
{
    char *text = demands.evidence;
    const size_t room = sizeof demands.evidence;
    if (demands.profile == RAW_KEY)
        (void)snprintf(text, room, "raw key");
    else if (demands.profile >= MTC && demands.has_landmark)
        (void)snprintf(text, room, "landmark");
    else if (demands.keys.count == 0)
        (void)snprintf(text, room, "%s", demands.ocsp ? "OCSP" : "none");
    else
        (void)snprintf(text, room, "%d %s%s", demands.keys.count,
                       demands.profile == WEBPKI ? "SCTs" : "cosignatures",
                       demands.ocsp ? ", OCSP" : "");
}

static void demand(SSL_CTX *context, enum profile profile, const struct options *options)
{
    met_index = SSL_get_ex_new_index(0, NULL, NULL, NULL, NULL);
    demands.profile = profile;
    demands.ocsp = options->ocsp;
    if (profile != BARE)
        read_trust(options->trust, options->properties);
    name_evidence();
    if (options->ocsp)
        SSL_CTX_set_tlsext_status_type(context, TLSEXT_STATUSTYPE_ocsp);
    SSL_CTX_set_cert_verify_callback(context, verify, NULL);
}

void set_up_certificates(SSL_CTX *context, const struct options *options, bool is_server)
{
    static const unsigned char ONLY_RAW[] = {TLSEXT_cert_type_rpk};
    const enum profile profile = parse_profile(options->profile);
    if (profile > WEBPKI && (options->ocsp || options->staple != NULL))
        die("the profile %s has no OCSP response", options->profile);
    if (profile == RAW_KEY && SSL_CTX_set1_server_cert_type(context, ONLY_RAW, 1) != 1)
        die("this OpenSSL has no raw public keys");
    if (is_server) {
        /* libssl cannot rate a proof's strength, and at any higher level refuses to send it. */
        if (profile == MTC || profile == MTC_LANDMARK)
            SSL_CTX_set_security_level(context, 0);
        if (options->staple != NULL)
            send_staple(context, options->staple);
    } else if (profile != BARE || options->ocsp) {
        demand(context, profile, options);
    }
}

static bool has_met_demands(const SSL *ssl)
{
    return met_index >= 0 && SSL_get_ex_data(ssl, met_index) != NULL;
}

int merkle_keys(const SSL *ssl, EVP_PKEY *keys[2])
{
    int count = 0;
    if (!has_met_demands(ssl) || demands.profile < MTC)
        return 0;
    if (demands.keys.count > 0)
        keys[count++] = demands.keys.each[0].key;
    keys[count++] = X509_get0_pubkey(SSL_get0_peer_certificate(ssl));
    return count;
}

const char *verified_evidence(const SSL *ssl)
{
    return has_met_demands(ssl) ? demands.evidence : "none";
}
