/* The client's TLS over QUIC. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <openssl/err.h>

#include "endpoint.h"
#include "output.h"
#include "watchdog.h"

struct quic_client {
    struct endpoint endpoint;
    struct reply *reply;
    bool ended; /* The server has sent all of the stream. */
    int error;
    ngtcp2_tstamp heard;
};

static int on_retry(ngtcp2_conn *conn, const ngtcp2_pkt_hd *header, void *owner)
{
    struct connection *connection = owner;
    connection->retried = true;
    trace_named(connection->trace, false, "Retry", header->tokenlen);
    return ngtcp2_crypto_recv_retry_cb(conn, header, owner);
}

static int on_stream(ngtcp2_conn *conn, uint32_t flags, int64_t stream, uint64_t offset,
                     const uint8_t *data, size_t size, void *owner, void *unused)
{
    (void)conn, (void)stream, (void)offset, (void)unused;
    struct quic_client *client = ((struct connection *)owner)->quic;
    if (client->reply == NULL)
        return NGTCP2_ERR_CALLBACK_FAILURE;
    reply_feed(client->reply, (const char *)data, size);
    client->ended = flags & NGTCP2_STREAM_DATA_FLAG_FIN;
    return 0;
}

/* Sorts an error of ngtcp2's. TLS's refusals are faults in the set-up, as they are over TCP. */
static bool give_up(struct connection *connection, int error)
{
    const ngtcp2_ccerr *farewell = ngtcp2_conn_get_ccerr(connection->quic->endpoint.conn);
    connection->quic->error = error;
    if (error == NGTCP2_ERR_CALLBACK_FAILURE)
        return false;
    errno = 0;
    if (error == NGTCP2_ERR_DRAINING && (farewell->error_code & ~0xffULL) == NGTCP2_CRYPTO_ERROR)
        ERR_raise(ERR_LIB_SSL, SSL_AD_REASON_OFFSET + (int)(farewell->error_code & 0xff));
    else if (error == NGTCP2_ERR_CRYPTO_BUFFER_EXCEEDED)
        connection->broken = "the client's CRYPTO buffer overran";
    else if (error == NGTCP2_ERR_DRAINING && farewell->error_code == NGTCP2_CRYPTO_BUFFER_EXCEEDED)
        connection->broken = "the server's CRYPTO buffer overran";
    else if (error == NGTCP2_ERR_DRAINING)
        connection->broken = "the server gave the connection up";
    else if (error != NGTCP2_ERR_CRYPTO)
        connection->broken = ngtcp2_strerror(error);
    return false;
}

static bool send_due(struct connection *connection)
{
    const int error = advance(&connection->quic->endpoint);
    return error == 0 || give_up(connection, error);
}

/* Waits for datagrams or a timer, takes in what has come, and answers. */
static bool exchange(struct connection *connection)
{
    struct quic_client *client = connection->quic;
    struct endpoint *endpoint = &client->endpoint;
    const ngtcp2_tstamp timer = ngtcp2_conn_get_expiry(endpoint->conn);
    const ngtcp2_tstamp limit =
        client->heard + (ngtcp2_duration)(connection->options->timeout_s * NGTCP2_SECONDS);
    set_computing(false);
    await_datagram(connection->fd, timer < limit ? timer : limit);
    set_computing(true);
    for (int i = 0; i < DATAGRAMS_PER_ANSWER; i++) {
        uint8_t datagram[DATAGRAM_BYTES];
        const ssize_t size = recv(connection->fd, datagram, sizeof datagram, MSG_DONTWAIT);
        if (size < 0 && (errno != EAGAIN || (i == 0 && now_ns() >= limit)))
            return false;
        if (size < 0)
            break;
        trace_bytes(connection->trace, false, (size_t)size);
        if (endpoint->traffic.bytes_received == 0)
            connection->hello_bytes = endpoint->traffic.bytes_sent;
        endpoint->traffic.bytes_received += (size_t)size;
        const int error = ngtcp2_conn_read_pkt(endpoint->conn, &endpoint->path.path, NULL, datagram,
                                               (size_t)size, now_ns());
        if (error != 0)
            return give_up(connection, error);
        client->heard = now_ns();
    }
    return send_due(connection);
}

static void connect_socket(struct connection *connection, const struct addrinfo *address)
{
    const struct options *options = connection->options;
    struct endpoint *endpoint = &connection->quic->endpoint;
    struct sockaddr_storage local;
    socklen_t size = sizeof local;
    connection->fd = endpoint->fd = new_udp_socket(address->ai_family);
    if (connect(connection->fd, address->ai_addr, address->ai_addrlen) != 0 ||
        getsockname(connection->fd, (struct sockaddr *)&local, &size) != 0)
        die("cannot connect to %s port %s: %s", options->address, options->port, strerror(errno));
    ngtcp2_path_storage_init(&endpoint->path, (struct sockaddr *)&local, size, address->ai_addr,
                             address->ai_addrlen, NULL);
}

bool transport_open(struct connection *connection, const struct addrinfo *address)
{
    connection->connected_us = clock_us(CLOCK_MONOTONIC);
    connection->quic = allocated(calloc(1, sizeof *connection->quic));
    connection->quic->heard = now_ns();
    struct endpoint *endpoint = &connection->quic->endpoint;
    endpoint->trace = connection->trace;
    connect_socket(connection, address);

    struct recipe recipe = new_recipe(connection->options);
    recipe.callbacks.client_initial = ngtcp2_crypto_client_initial_cb;
    recipe.callbacks.recv_retry = on_retry;
    recipe.callbacks.recv_stream_data = on_stream;
    const ngtcp2_cid theirs = random_id();
    const ngtcp2_cid ours = random_id();
    if (ngtcp2_conn_client_new(&endpoint->conn, &theirs, &ours, &endpoint->path.path,
                               NGTCP2_PROTO_VER_V1, &recipe.callbacks, &recipe.settings,
                               &recipe.parameters, NULL, connection) != 0 ||
        SSL_set_alpn_protos(connection->ssl, (const uint8_t *)APPLICATION, strlen(APPLICATION)) !=
            0)
        die("cannot start a QUIC connection");
    attach_tls(endpoint, connection->ssl);

    /* The client is not paced, so its Finished leaves in the exchange that completes it. */
    bool going = send_due(connection);
    while (going && !ngtcp2_conn_get_handshake_completed(endpoint->conn))
        going = exchange(connection);
    return going;
}

bool transport_request(struct connection *connection, const char *request)
{
    struct endpoint *endpoint = &connection->quic->endpoint;
    const int error = ngtcp2_conn_open_bidi_stream(endpoint->conn, &endpoint->stream, NULL);
    if (error != 0)
        return give_up(connection, error);
    endpoint->request = request;
    endpoint->stream_bytes = (long long)strlen(request);
    return send_due(connection);
}

bool transport_receive(struct connection *connection, struct reply *reply)
{
    connection->quic->reply = reply;
    errno = 0;
    return connection->quic->ended ? reply_end(reply) : exchange(connection);
}

struct traffic transport_traffic(const struct connection *connection)
{
    return connection->quic->endpoint.traffic;
}

/* QUIC repeats no packet, only what a lost one carried. */
unsigned long long transport_retransmissions(const struct connection *connection)
{
    ngtcp2_conn_info info;
    ngtcp2_conn_get_conn_info(connection->quic->endpoint.conn, &info);
    return info.pkt_lost;
}

void transport_close(struct connection *connection)
{
    struct endpoint *endpoint = &connection->quic->endpoint;
    uint8_t datagram[DATAGRAM_BYTES];
    const size_t size = write_farewell(endpoint, connection->quic->error, datagram);
    if (size > 0)
        send_datagram(endpoint, datagram, size);
    free_endpoint(endpoint);
    free(connection->quic);
    close(connection->fd);
    ERR_clear_error();
    set_computing(false);
}
