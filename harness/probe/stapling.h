/* Stapled OCSP responses that the certificate's own issuer has signed. */
#ifndef PROBE_STAPLING_H
#define PROBE_STAPLING_H

#include <openssl/ssl.h>

/* Makes a server send the DER file at `path` to each client that asks, or dies. */
void send_staple(SSL_CTX *context, const char *path);

/* Returns NULL if the server stapled a current response that the leaf is good, or else what is
 * wrong. The issuer is verified already, so this costs one signature. */
const char *check_staple(SSL *ssl, const X509 *leaf, X509 *issuer);

#endif
