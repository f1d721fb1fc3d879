/* What carries TLS. Each program links one implementation: tcp/ or quic/. */
#ifndef PROBE_TRANSPORT_H
#define PROBE_TRANSPORT_H

#include "http.h"
#include "net.h"
#include "tls.h"
#include "trace.h"

/* One of the client's connections. */
struct connection {
    const struct options *options;
    SSL *ssl;
    int fd;
    bool expects_reply;
    long long connected_us;         /* When TLS could begin. */
    long long deadline_us;          /* When to give up on the server, or 0. TCP only. */
    unsigned long long hello_bytes; /* Sent before any came. */
    struct trace *trace;            /* Or NULL. */
    /* Why the transport gave up, where that is a property of it to be counted, and no fault in the
     * set-up. Other failures leave this NULL, and their cause in errno or OpenSSL's errors. */
    const char *broken;
    bool retried; /* The server answered with a QUIC Retry. */
    struct quic_client *quic;
};

/* As the client sees it: TLS records over TCP, and UDP payloads over QUIC. */
struct traffic {
    unsigned long long bytes_sent, bytes_received;
};

/* Connects, and returns true once the client has sent its Finished. */
bool transport_open(struct connection *connection, const struct addrinfo *address);

/* Sends the one request of a connection. `request` must outlast the connection. */
bool transport_request(struct connection *connection, const char *request);

/* Waits for more of the reply, and feeds it to `reply`. */
bool transport_receive(struct connection *connection, struct reply *reply);

struct traffic transport_traffic(const struct connection *connection);

/* Of the client's own packets. */
unsigned long long transport_retransmissions(const struct connection *connection);

/* Closes the connection, and frees its SSL. */
void transport_close(struct connection *connection);

/* Starts to serve in other threads, and returns the port. */
int transport_serve(SSL_CTX *context, const struct options *options);

#endif
