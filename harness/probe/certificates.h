/* The certificate profiles of certs/issue.sh: what a server sends, and what a client verifies. */
#ifndef PROBE_CERTIFICATES_H
#define PROBE_CERTIFICATES_H

#include <stdbool.h>

#include <openssl/ssl.h>

struct certificate_options {
    const char *profile; /* NULL is "bare". */
    const char *staple;  /* The file of the OCSP response that a server sends, or NULL. */
    bool ocsp;           /* A client demands a stapled response. */
};

/* Call this before the context is given its certificate. A client takes the keys of logs and
 * cosigners, the raw key or the landmark from `trust`, and dies at a handshake that fails them. */
void set_up_certificates(SSL_CTX *context, const struct certificate_options *options,
                         const char *trust, const char *properties, bool is_server);

/* A Merkle Tree Certificate has no verified chain. This gives what stands for one: a cosigner's key
 * if there is one, and the leaf's. Returns how many; 0 for any other handshake. */
int merkle_keys(const SSL *ssl, EVP_PKEY *keys[2]);

/* What a client verified besides a chain: "none", "2 SCTs", "2 SCTs, OCSP", "OCSP", "raw key",
 * "2 cosignatures" or "landmark". The text lasts as long as the context. */
const char *verified_evidence(const SSL *ssl);

#endif
