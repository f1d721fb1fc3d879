/* Reading and writing the files of a folder that is being issued. */
#include <stdarg.h>
#include <stdlib.h>

#include <openssl/pem.h>

#include "certify.h"

void fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vfprintf(stderr, format, arguments);
    va_end(arguments);
    (void)fputc('\n', stderr);
    exit(EXIT_FAILURE);
}

X509 *read_certificate(const char *path)
{
    BIO *file = BIO_new_file(path, "r");
    X509 *certificate = file != NULL ? PEM_read_bio_X509(file, NULL, NULL, NULL) : NULL;
    BIO_free(file);
    if (certificate == NULL)
        fail("cannot read the certificate in %s", path);
    return certificate;
}

EVP_PKEY *read_key(const char *path)
{
    BIO *file = BIO_new_file(path, "r");
    EVP_PKEY *key = file != NULL ? PEM_read_bio_PrivateKey(file, NULL, NULL, "") : NULL;
    BIO_free(file);
    if (key == NULL)
        fail("cannot read the key in %s", path);
    return key;
}

void sign_and_print(X509 *certificate, EVP_PKEY *issuer_key)
{
    if (X509_sign(certificate, issuer_key, NULL) <= 0)
        fail("a key of %s cannot sign a certificate", EVP_PKEY_get0_type_name(issuer_key));
    if (PEM_write_X509(stdout, certificate) != 1)
        fail("cannot write the certificate");
}
