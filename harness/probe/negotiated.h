/* What a handshake agreed on, as the client saw it. */
#ifndef PROBE_NEGOTIATED_H
#define PROBE_NEGOTIATED_H

#include "signers.h"

/* Quick to fill in and to compare, since that happens between timed handshakes. The strings that it
 * points to last as long as the SSL_CTX. */
struct negotiated {
    const char *group, *signature, *cipher, *evidence;
    int compression, certificates_sent, client_hellos, depth;
    bool resumed, certificate_requested, client_certificate, retried;
    char chain[MAX_CHAIN][KEY_NAME_SIZE]; /* From the root to the leaf. It must come last. */
};

/* Takes from a handshake message the facts that libssl has no getter for. */
void note_message(struct negotiated *facts, bool sent, const unsigned char *message, size_t size);

/* Adds the other facts, once the handshake is over. */
void note_outcome(struct negotiated *facts, SSL *ssl);

bool same_negotiated(const struct negotiated *one, const struct negotiated *other);

/* Writes the field `negotiated` to standard output. */
void put_negotiated(const struct negotiated *facts);

#endif
