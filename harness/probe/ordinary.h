/* What an ordinary client asks and accepts of a server that is not ours. */
#ifndef PROBE_ORDINARY_H
#define PROBE_ORDINARY_H

#include <openssl/ssl.h>

/* Asks for a staple and for SCTs, and demands neither. Any certificate in the trust file ends a
 * chain, as in curl. A handshake dies if its staple says that the certificate is revoked. */
void be_ordinary(SSL_CTX *context);

/* The size of the OCSP response that came, or 0. */
size_t staple_bytes(SSL *ssl);

/* Writes the field `sent`: the server's certificates in its order, each in Base64. */
void put_certificates(const SSL *ssl);

#endif
