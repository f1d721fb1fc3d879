/* One verified handshake, seen from the client. Any failure is fatal: a cell keeps no timing
 * unless all its handshakes succeed. */
#ifndef PROBE_HANDSHAKE_H
#define PROBE_HANDSHAKE_H

#include <stdio.h>

#include "net.h"
#include "tls.h"

struct target {
    const struct options *options;
    struct addrinfo *address;
    SSL_CTX *context;
    SSL_SESSION *ticket; /* The session to resume, or NULL. */
};

/* Writes one JSON line with the times, the bytes, and what was negotiated. */
void measure_handshake(const struct target *target, FILE *out);

/* Makes a full handshake, and returns the session of the ticket that follows it. */
SSL_SESSION *fetch_ticket(const struct target *target);

#endif
