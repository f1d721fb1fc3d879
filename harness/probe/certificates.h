/* The certificate profiles of certs/issue.sh: what a server sends, and what a client verifies. */
#ifndef PROBE_CERTIFICATES_H
#define PROBE_CERTIFICATES_H

#include "tls.h"

/* Call this before the context is given its certificate. A client takes the keys of logs and
 * cosigners, the raw key or the landmark from its trust file, and dies at a handshake that fails
 * them. */
void set_up_certificates(SSL_CTX *context, const struct options *options, bool is_server);

/* A Merkle Tree Certificate has no verified chain. This gives what stands for one: a cosigner's key
 * if there is one, and the leaf's. Returns how many; 0 for any other handshake. */
int merkle_keys(const SSL *ssl, EVP_PKEY *keys[2]);

/* What a client verified besides a chain: "none", "2 SCTs", "2 SCTs, OCSP", "OCSP", "raw key",
 * "2 cosignatures" or "landmark". The text lasts as long as the process. */
const char *verified_evidence(const SSL *ssl);

#endif
