/* One end of a QUIC connection: ngtcp2 on libssl's QUIC TLS interface, with a single stream. That
 * stream carries the same request and reply as TCP does, so the two differ only in transport. */
#ifndef PROBE_QUIC_ENDPOINT_H
#define PROBE_QUIC_ENDPOINT_H

#include <ngtcp2/ngtcp2.h>
#include <ngtcp2/ngtcp2_crypto.h>
#include <ngtcp2/ngtcp2_crypto_ossl.h>

#include "transport.h"

/* Every path that carries QUIC carries datagrams of this size, and a handshake uses no larger. */
enum { DATAGRAM_BYTES = NGTCP2_MAX_UDP_PAYLOAD_SIZE, ID_BYTES = 8 };

/* The most datagrams that are read before they are acknowledged. */
enum { DATAGRAMS_PER_ANSWER = 16 };

/* In ALPN's wire format. */
#define APPLICATION "\010crosstls"

struct endpoint {
    ngtcp2_conn *conn;
    ngtcp2_crypto_ossl_ctx *crypto;
    ngtcp2_crypto_conn_ref reference;
    ngtcp2_path_storage path;
    SSL *ssl;
    int fd;
    /* What it has to send on the stream: a client's request or a server's page, if any yet. */
    int64_t stream;
    const char *request;
    const struct page *page;
    long long stream_bytes, stream_sent;
    struct traffic traffic;
    struct trace *trace;
};

/* What ngtcp2 needs for a new connection, as far as client and server agree. */
struct recipe {
    ngtcp2_callbacks callbacks;
    ngtcp2_settings settings;
    ngtcp2_transport_params parameters;
};

struct recipe new_recipe(const struct options *options);

ngtcp2_tstamp now_ns(void);
ngtcp2_cid random_id(void);

/* A UDP socket with as much room to receive as the host allows. */
int new_udp_socket(int family);

/* Waits until the socket has a datagram, or until the deadline. */
void await_datagram(int fd, ngtcp2_tstamp deadline);

/* Joins the endpoint's `conn` to an SSL, which it then owns. */
void attach_tls(struct endpoint *endpoint, SSL *ssl);

/* Returns false, with errno set, if the host refuses it. */
bool send_datagram(struct endpoint *endpoint, const uint8_t *datagram, size_t size);

/* Serves the timers, and sends all that may be sent now. Returns 0 or an error of ngtcp2's, of
 * which NGTCP2_ERR_CALLBACK_FAILURE means that errno has the cause. */
int advance(struct endpoint *endpoint);

/* Writes the datagram that closes the connection for `error`, which may be 0. Returns its size. */
size_t write_farewell(struct endpoint *endpoint, int error, uint8_t datagram[DATAGRAM_BYTES]);

void free_endpoint(struct endpoint *endpoint);

#endif
