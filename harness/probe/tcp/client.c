/* The client's TLS over TCP. */
#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <string.h>
#include <unistd.h>

#include <openssl/err.h>

#include "output.h"
#include "transport.h"
#include "watchdog.h"

static long watch_socket(BIO *socket, int operation, const char *data, size_t size, int unused,
                         long also_unused, int result, size_t *moved)
{
    (void)data;
    (void)unused;
    (void)also_unused;
    const struct connection *connection = (void *)BIO_get_callback_arg(socket);
    if (connection->deadline_us != 0 && (operation == BIO_CB_READ || operation == BIO_CB_WRITE)) {
        const long long left_us = connection->deadline_us - clock_us(CLOCK_MONOTONIC);
        if (operation == BIO_CB_READ && left_us <= 0) {
            BIO_set_retry_read(socket);
            errno = EAGAIN;
            return -1;
        }
        limit_waits(connection->fd, left_us > 0 ? left_us : 1);
    }
    const bool wrote = operation == (BIO_CB_WRITE | BIO_CB_RETURN);
    if ((operation & ~BIO_CB_RETURN) == BIO_CB_READ || (operation & ~BIO_CB_RETURN) == BIO_CB_WRITE)
        set_computing(operation & BIO_CB_RETURN);
    if (result > 0 && (wrote || operation == (BIO_CB_READ | BIO_CB_RETURN)))
        trace_bytes(connection->trace, wrote, *moved);
    /* A server that rejects a client's certificate hangs up while the client is still writing. The
     * client goes on to its read, where the server's alert says why. */
    if (wrote && result <= 0 && connection->expects_reply &&
        (errno == EPIPE || errno == ECONNRESET)) {
        *moved = size;
        return 1;
    }
    return result;
}

bool transport_open(struct connection *connection, const struct addrinfo *address)
{
    const struct options *options = connection->options;
    connection->fd = connect_to(address, options->timeout_s);
    if (connection->fd < 0)
        die("cannot connect to %s port %s: %s", options->address, options->port, strerror(errno));
    connection->connected_us = clock_us(CLOCK_MONOTONIC);
    if (options->ordinary)
        connection->deadline_us = connection->connected_us + (long long)(options->timeout_s * 1e6);
    if (SSL_set_fd(connection->ssl, connection->fd) != 1)
        die("cannot use the connection");
    BIO_set_callback_arg(SSL_get_wbio(connection->ssl), (char *)connection);
    BIO_set_callback_ex(SSL_get_wbio(connection->ssl), watch_socket);
    set_computing(true);
    errno = 0;
    return SSL_connect(connection->ssl) == 1;
}

bool transport_request(struct connection *connection, const char *request)
{
    errno = 0;
    return SSL_write(connection->ssl, request, (int)strlen(request)) > 0;
}

bool transport_receive(struct connection *connection, struct reply *reply)
{
    char data[SSL3_RT_MAX_PLAIN_LENGTH];
    errno = 0;
    const int size = SSL_read(connection->ssl, data, sizeof data);
    if (size > 0) {
        reply_feed(reply, data, (size_t)size);
        return true;
    }
    /* Many web servers close without TLS's close_notify. */
    const bool closed = SSL_get_error(connection->ssl, size) == SSL_ERROR_ZERO_RETURN ||
                        ERR_GET_REASON(ERR_peek_error()) == SSL_R_UNEXPECTED_EOF_WHILE_READING;
    if (!closed || reply->all_bytes == 0)
        return false;
    ERR_clear_error();
    errno = 0;
    return reply_end(reply);
}

struct traffic transport_traffic(const struct connection *connection)
{
    BIO *socket = SSL_get_rbio(connection->ssl);
    return (struct traffic){BIO_number_written(socket), BIO_number_read(socket)};
}

unsigned long long transport_retransmissions(const struct connection *connection)
{
    struct tcp_info info = {0};
    getsockopt(connection->fd, IPPROTO_TCP, TCP_INFO, &info, &(socklen_t){sizeof info});
    return info.tcpi_total_retrans;
}

void transport_close(struct connection *connection)
{
    /* A client that paces itself cannot run out of ports, so it spares the server a reset. */
    if (connection->options->interval_s > 0) {
        SSL_shutdown(connection->ssl);
        ERR_clear_error();
        setsockopt(connection->fd, SOL_SOCKET, SO_LINGER, &(struct linger){0},
                   sizeof(struct linger));
    }
    SSL_free(connection->ssl);
    close(connection->fd);
    set_computing(false);
}
