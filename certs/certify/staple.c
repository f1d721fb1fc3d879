#include <openssl/ocsp.h>

#include "certify.h"

/* A certificate's extensions have a 16-bit length in TLS 1.3. The status takes 8 bytes of it. */
enum { MAX_STAPLE_BYTES = 0xFFFF - 8 };

/* Prints, in DER, the issuer's response that the leaf is good until it expires. The CA signs for
 * itself, so the response carries no responder's certificate. */
void run_staple(char **operands)
{
    X509 *leaf = read_certificate(operands[0]);
    X509 *issuer = read_certificate(operands[1]);
    EVP_PKEY *issuer_key = read_key(operands[2]);
    OCSP_CERTID *id = OCSP_cert_to_id(NULL, leaf, issuer);
    OCSP_BASICRESP *basic = OCSP_BASICRESP_new();
    OCSP_RESPONSE *response = NULL;
    if (id != NULL && basic != NULL &&
        OCSP_basic_add1_status(basic, id, V_OCSP_CERTSTATUS_GOOD, 0, NULL,
                               X509_getm_notBefore(leaf), X509_getm_notAfter(leaf)) != NULL &&
        OCSP_basic_sign(basic, issuer, issuer_key, NULL, NULL, OCSP_NOCERTS | OCSP_RESPID_KEY) == 1)
        response = OCSP_response_create(OCSP_RESPONSE_STATUS_SUCCESSFUL, basic);
    unsigned char *der = NULL;
    const int size = response != NULL ? i2d_OCSP_RESPONSE(response, &der) : 0;
    if (size <= 0)
        fail("a key of %s cannot sign an OCSP response", EVP_PKEY_get0_type_name(issuer_key));
    if (size > MAX_STAPLE_BYTES)
        fail("the OCSP response's %d bytes exceed the %d that TLS can staple", size,
             MAX_STAPLE_BYTES);
    (void)fwrite(der, 1, (size_t)size, stdout);
    OPENSSL_free(der);
    OCSP_RESPONSE_free(response);
    OCSP_BASICRESP_free(basic);
    OCSP_CERTID_free(id);
    EVP_PKEY_free(issuer_key);
    X509_free(issuer);
    X509_free(leaf);
}
