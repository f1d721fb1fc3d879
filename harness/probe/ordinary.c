#include "ordinary.h"

#include <openssl/err.h>
#include <openssl/ocsp.h>

#include "output.h"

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

/* A staple that cannot be read or verified counts as none, since none is demanded. */
static int read_staple(SSL *ssl, void *unused)
{
    (void)unused;
    const unsigned char *der = NULL;
    const long size = SSL_get_tlsext_status_ocsp_resp(ssl, &der);
    STACK_OF(X509) *chain = SSL_get0_verified_chain(ssl);
    if (size <= 0 || sk_X509_num(chain) < 2)
        return 1;
    OCSP_RESPONSE *response = d2i_OCSP_RESPONSE(NULL, &der, size);
    OCSP_BASICRESP *basic = response != NULL ? OCSP_response_get1_basic(response) : NULL;
    X509_STORE *roots = SSL_CTX_get_cert_store(SSL_get_SSL_CTX(ssl));
    const int revoked = basic != NULL &&
                        OCSP_basic_verify(basic, chain, roots, OCSP_TRUSTOTHER) == 1 &&
                        stapled_status(basic, chain) == V_OCSP_CERTSTATUS_REVOKED;
    OCSP_BASICRESP_free(basic);
    OCSP_RESPONSE_free(response);
    ERR_clear_error();
    if (revoked)
        die("the server's own OCSP staple says that its certificate is revoked");
    return 1;
}

void be_ordinary(SSL_CTX *context)
{
    X509_STORE_set_flags(SSL_CTX_get_cert_store(context), X509_V_FLAG_PARTIAL_CHAIN);
    SSL_CTX_set_tlsext_status_type(context, TLSEXT_STATUSTYPE_ocsp);
    SSL_CTX_set_tlsext_status_cb(context, read_staple);
    /* Without callbacks the extension is sent empty, and its answer is taken unread. */
    if (SSL_CTX_add_custom_ext(context, TLSEXT_TYPE_signed_certificate_timestamp,
                               SSL_EXT_CLIENT_HELLO | SSL_EXT_TLS1_3_CERTIFICATE, NULL, NULL, NULL,
                               NULL, NULL) != 1)
        die("cannot ask for SCTs");
}

size_t staple_bytes(SSL *ssl)
{
    const unsigned char *der = NULL;
    const long size = SSL_get_tlsext_status_ocsp_resp(ssl, &der);
    return size > 0 ? (size_t)size : 0;
}

void put_certificates(const SSL *ssl)
{
    const STACK_OF(X509) *sent = SSL_get_peer_cert_chain(ssl);
    open_list("sent");
    for (int i = 0; i < sk_X509_num(sent); i++) {
        unsigned char *der = NULL;
        const int size = i2d_X509(sk_X509_value(sent, i), &der);
        open_object(NULL);
        put_base64("der", allocated(der), (size_t)size);
        close_object();
        OPENSSL_free(der);
    }
    close_list();
}
