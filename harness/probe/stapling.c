#include "stapling.h"

#include <openssl/err.h>
#include <openssl/ocsp.h>

#include "output.h"

/* The two hosts of a measurement need not have the same time. */
enum { CLOCK_SLACK_S = 300 };

/* A process has one server, and TLS cannot staple more than this. */
static struct {
    unsigned char der[1 << 16];
    size_t size;
} staple;

static int attach(SSL *ssl, void *unused)
{
    (void)unused;
    unsigned char *copy = OPENSSL_memdup(staple.der, staple.size);
    if (copy == NULL)
        return SSL_TLSEXT_ERR_ALERT_FATAL;
    SSL_set_tlsext_status_ocsp_resp(ssl, copy, (long)staple.size);
    return SSL_TLSEXT_ERR_OK;
}

void send_staple(SSL_CTX *context, const char *path)
{
    BIO *file = BIO_new_file(path, "rb");
    if (file == NULL || BIO_read_ex(file, staple.der, sizeof staple.der, &staple.size) != 1)
        die("cannot read the OCSP response in %s", path);
    if (staple.size == sizeof staple.der)
        die("the OCSP response in %s is too large for TLS", path);
    BIO_free(file);
    SSL_CTX_set_tlsext_status_cb(context, attach);
}

static const char *check_signature(OCSP_BASICRESP *basic, X509 *issuer)
{
    STACK_OF(X509) *signers = sk_X509_new_null();
    const int verdict = sk_X509_push(signers, issuer) > 0
                            ? OCSP_basic_verify(basic, signers, NULL, OCSP_NOINTERN | OCSP_NOVERIFY)
                            : 0;
    sk_X509_free(signers);
    return verdict == 1 ? NULL : "the OCSP response's signature does not verify";
}

static const char *check_status(OCSP_BASICRESP *basic, const X509 *leaf, const X509 *issuer)
{
    OCSP_CERTID *id = OCSP_cert_to_id(NULL, leaf, issuer);
    ASN1_GENERALIZEDTIME *since = NULL;
    ASN1_GENERALIZEDTIME *until = NULL;
    int status = V_OCSP_CERTSTATUS_UNKNOWN;
    const int found =
        id != NULL && OCSP_resp_find_status(basic, id, &status, NULL, NULL, &since, &until) == 1;
    OCSP_CERTID_free(id);
    if (!found || status != V_OCSP_CERTSTATUS_GOOD)
        return "the OCSP response does not say that the certificate is good";
    return OCSP_check_validity(since, until, CLOCK_SLACK_S, -1) == 1
               ? NULL
               : "the OCSP response is out of date";
}

/* NULL unless the server stapled a successful response. The caller frees it. */
static OCSP_BASICRESP *read_staple(SSL *ssl)
{
    const unsigned char *der = NULL;
    const long size = SSL_get_tlsext_status_ocsp_resp(ssl, &der);
    OCSP_RESPONSE *response = size > 0 ? d2i_OCSP_RESPONSE(NULL, &der, size) : NULL;
    OCSP_BASICRESP *basic = NULL;
    if (response != NULL && OCSP_response_status(response) == OCSP_RESPONSE_STATUS_SUCCESSFUL)
        basic = OCSP_response_get1_basic(response);
    OCSP_RESPONSE_free(response);
    return basic;
}

const char *check_staple(SSL *ssl, const X509 *leaf, X509 *issuer)
{
    if (staple_bytes(ssl) == 0)
        return "the server stapled no OCSP response";
    OCSP_BASICRESP *basic = read_staple(ssl);
    const char *fault =
        basic != NULL ? check_signature(basic, issuer) : "the OCSP response is malformed";
    if (fault == NULL)
        fault = check_status(basic, leaf, issuer);
    OCSP_BASICRESP_free(basic);
    return fault;
}

/* A response may name its certificate by either hash. */
static int stapled_status(OCSP_BASICRESP *basic, const STACK_OF(X509) * chain)
{
    const EVP_MD *const hashes[] = {EVP_sha1(), EVP_sha256()};
    int status = V_OCSP_CERTSTATUS_UNKNOWN;
    for (size_t i = 0; i < 2 && status == V_OCSP_CERTSTATUS_UNKNOWN; i++) {
        OCSP_CERTID *id =
            OCSP_cert_to_id(hashes[i], sk_X509_value(chain, 0), sk_X509_value(chain, 1));
        if (id != NULL)
            OCSP_resp_find_status(basic, id, &status, NULL, NULL, NULL, NULL);
        OCSP_CERTID_free(id);
    }
    return status;
}

int heed_staple(SSL *ssl, void *unused)
{
    (void)unused;
    STACK_OF(X509) *chain = SSL_get0_verified_chain(ssl);
    OCSP_BASICRESP *basic = sk_X509_num(chain) >= 2 ? read_staple(ssl) : NULL;
    X509_STORE *roots = SSL_CTX_get_cert_store(SSL_get_SSL_CTX(ssl));
    const int revoked = basic != NULL &&
                        OCSP_basic_verify(basic, chain, roots, OCSP_TRUSTOTHER) == 1 &&
                        stapled_status(basic, chain) == V_OCSP_CERTSTATUS_REVOKED;
    OCSP_BASICRESP_free(basic);
    ERR_clear_error();
    if (revoked)
        die("the server's own OCSP staple says that its certificate is revoked");
    return 1;
}

size_t staple_bytes(SSL *ssl)
{
    const unsigned char *der = NULL;
    const long size = SSL_get_tlsext_status_ocsp_resp(ssl, &der);
    return size > 0 ? (size_t)size : 0;
}
