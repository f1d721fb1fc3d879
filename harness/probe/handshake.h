/* One verified handshake, seen from the client. A failure is fatal, since a cell keeps no timing
 * unless its set-up is right. Only a connection that its transport broke is a result. */
#ifndef PROBE_HANDSHAKE_H
#define PROBE_HANDSHAKE_H

#include "negotiated.h"
#include "transport.h"

struct target {
    const struct options *options;
    struct addrinfo *address;
    SSL_CTX *context;
    char *request;
    SSL_SESSION *ticket; /* The session to resume, or NULL. */
};

struct measurement {
    const char *broken; /* If this is set, nothing else is. */
    long long duration_us, connect_us, handshake_us;
    long long response_bytes; /* Of the body. Negative if nothing was asked for. */
    struct traffic traffic;
    unsigned long long retransmissions;
    /* Bytes sent before any came, and received up to the server's Finished. */
    unsigned long long hello_bytes, flight_bytes;
    size_t certificate_bytes; /* The server's Certificate message, uncompressed. */
    size_t staple_bytes;
    size_t verify_bytes; /* Its CertificateVerify, with the header. */
};

struct handshake {
    struct connection connection;
    struct measurement measured;
    struct negotiated negotiated;
    struct reply reply;
    bool has_ticket;
    long long started_us;
    long long bookkeeping_us; /* Spent after the clock stopped, on learning what happened. */
};

/* Dies unless the options name what a client must verify. */
struct target new_target(const struct options *options);

/* An SSL that expects the target's name, and offers its ticket. */
SSL *new_client_ssl(const struct target *target);

/* Makes a connection, and leaves it open for transport_close. `trace` may be NULL. */
void make_handshake(const struct target *target, struct handshake *handshake, struct trace *trace);

/* After a handshake without a request, waits a little for a ticket. Dies if the server rejects the
 * client instead: in TLS 1.3 it does so only after the client has finished. */
void await_verdict(struct handshake *handshake);

/* Writes the times and the bytes to standard output. */
void put_measurement(const struct measurement *measured);

/* A copy of the session whose ticket the client has read. Dies if there is none. */
SSL_SESSION *keep_ticket(const SSL *ssl);

/* Makes a full handshake, and returns the session of the ticket that follows it. */
SSL_SESSION *fetch_ticket(const struct target *target);

/* Dies with the reason why a client's `step` failed. */
_Noreturn void fail_handshake(const struct options *options, const SSL *ssl, const char *step);

#endif
