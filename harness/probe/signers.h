/* Which providers do a side's signature work. */
#ifndef PROBE_SIGNERS_H
#define PROBE_SIGNERS_H

#include "tls.h"

enum { MAX_CHAIN = 16 };

/* The keys that a side trusted in one handshake, from the root to the leaf. */
struct peer_keys {
    int count;
    EVP_PKEY *keys[MAX_CHAIN];
};

struct signers {
    const char *signer; /* NULL if the side has no key. */
    int count;
    const char *verifiers[MAX_CHAIN];
};

/* The keys belong to `ssl`. A resumed handshake has none. */
struct peer_keys peer_keys(const SSL *ssl);

/* The same keys, to last as long as the process. */
struct peer_keys *keep_peer_keys(const SSL *ssl);

/* Both die if the provider is not the one that the options ask for. */
void find_signer(struct signers *signers, SSL_CTX *context, const struct options *options);

/* Does nothing without keys, or once the verifiers are known. */
void find_verifiers(struct signers *signers, const struct peer_keys *kept,
                    const struct options *options);

/* Writes the field `providers` to standard output. */
void put_signers(const struct signers *signers);

#endif
