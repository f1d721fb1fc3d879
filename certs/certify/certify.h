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

/* The steps with a file of their own. main.c's usage gives their operands. */
void run_outline(char **operands);
void run_copy(char **operands);
void run_staple(char **operands);

#endif
