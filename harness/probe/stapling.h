/* Stapled OCSP responses. */
#ifndef PROBE_STAPLING_H
#define PROBE_STAPLING_H

#include <openssl/ssl.h>

/* Makes a server send the DER file at `path` to each client that asks, or dies. */
void send_staple(SSL_CTX *context, const char *path);

/* Returns NULL if the server stapled a current response of the issuer's own that the leaf is good,
 * or else what is wrong. The issuer is verified already, so this costs one signature. */
const char *check_staple(SSL *ssl, const X509 *leaf, X509 *issuer);

/* A status callback that dies if the staple says that the certificate is revoked. One that cannot
 * be read or verified counts as none, since none is demanded. */
int heed_staple(SSL *ssl, void *unused);

/* The size of the OCSP response that came, or 0. */
size_t staple_bytes(SSL *ssl);

#endif
