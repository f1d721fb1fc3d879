/* crosstls-certify: the steps of issue.sh that the openssl program cannot take.
 * Each step writes to standard output, or ends the program with a message. */
#ifndef CERTIFY_H
#define CERTIFY_H

#include <openssl/x509v3.h>

/* issue.sh's limit of ten levels, less the root. */
enum { MAX_SENT = 9 };

_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

X509 *read_certificate(const char *path);
EVP_PKEY *read_key(const char *path);
void sign_and_print(X509 *certificate, EVP_PKEY *issuer_key);

/* The certificates in a user's file that a server sends: the leaf, then its intermediates. */
STACK_OF(X509) * read_chain(const char *path);

/* Prints what the harness must know of such a chain, and then its certificates. */
void print_outline(const STACK_OF(X509) * chain, const char *path);

/* A new certificate like the one at `place` in the chain, or past its end like the root. It is yet
 * to be signed. */
X509 *copy_certificate(const STACK_OF(X509) * chain, int place, EVP_PKEY *key, int days,
                       int padding);

/* Prints, in DER, the issuer's OCSP response that the leaf is good until it expires. */
void print_staple(const X509 *leaf, X509 *issuer, EVP_PKEY *issuer_key);

#endif
