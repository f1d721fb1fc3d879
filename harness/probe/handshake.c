#include "handshake.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include <openssl/err.h>

#include "output.h"

static const char REQUEST[] = "GET / HTTP/1.0\r\n\r\n";

struct connection {
    SSL *ssl;
    long long started_us;
    long long connected_us;
    int compression;
    bool signed_as_client;
};

/* libssl has no getter for either fact, so they are read off the handshake messages. */
static void note_message(int sent, int version, int content_type, const void *message, size_t size,
                         SSL *ssl, void *argument)
{
    (void)version;
    (void)ssl;
    struct connection *connection = argument;
    const unsigned char *bytes = message;
    if (content_type != SSL3_RT_HANDSHAKE || size < SSL3_HM_HEADER_LENGTH + 2)
        return;
    if (sent && bytes[0] == SSL3_MT_CERTIFICATE_VERIFY)
        connection->signed_as_client = true;
    if (!sent && bytes[0] == SSL3_MT_COMPRESSED_CERTIFICATE)
        connection->compression =
            bytes[SSL3_HM_HEADER_LENGTH] << 8 | bytes[SSL3_HM_HEADER_LENGTH + 1];
}

static _Noreturn void fail(const struct target *target, const SSL *ssl, const char *step)
{
    int cause = errno;
    long verdict = SSL_get_verify_result(ssl);
    if (verdict != X509_V_OK) {
        ERR_clear_error();
        die("verify error %ld: %s", verdict, X509_verify_cert_error_string(verdict));
    }
    if (cause == EAGAIN)
        die("%s timed out: the server was silent for %g s", step, target->options->timeout_s);
    if (ERR_peek_error() != 0)
        die("%s failed", step);
    die("%s failed: %s", step, cause != 0 ? strerror(cause) : "the server closed the connection");
}

static SSL *new_ssl(const struct target *target, struct connection *connection)
{
    const char *name = target->options->host_name;
    SSL *ssl = SSL_new(target->context);
    if (ssl == NULL || SSL_set_tlsext_host_name(ssl, name) != 1 || SSL_set1_host(ssl, name) != 1)
        die("cannot ask for the host name %s", name);
    SSL_set_msg_callback(ssl, note_message);
    SSL_set_msg_callback_arg(ssl, connection);
    if (target->ticket != NULL) {
        /* libssl spoils a session that ends without close_notify, so each gets a copy. */
        SSL_SESSION *copy = SSL_SESSION_dup(target->ticket);
        if (copy == NULL || SSL_set_session(ssl, copy) != 1)
            die("cannot reuse the session");
        SSL_SESSION_free(copy);
    }
    return ssl;
}

/* A server that rejects a client's certificate hangs up while the client is still writing. The
 * client goes on to its read, where the server's alert says why. */
static long write_past_hangup(BIO *socket, int operation, const char *data, size_t size, int unused,
                              long also_unused, int result, size_t *written)
{
    (void)socket;
    (void)data;
    (void)unused;
    (void)also_unused;
    if (operation != (BIO_CB_WRITE | BIO_CB_RETURN) || result > 0 ||
        (errno != EPIPE && errno != ECONNRESET))
        return result;
    *written = size;
    return 1;
}

/* In TLS 1.3 the client finishes first. Only a reply shows that the server accepted it. */
static bool needs_reply(const struct options *options)
{
    return options->first_byte || options->chain != NULL;
}

static void open_connection(const struct target *target, struct connection *connection)
{
    const struct options *options = target->options;
    connection->ssl = new_ssl(target, connection);
    connection->started_us = clock_us(CLOCK_MONOTONIC);
    int fd = connect_to(target->address, options->timeout_s);
    if (fd < 0)
        die("cannot connect to %s port %s: %s", options->address, options->port, strerror(errno));
    connection->connected_us = clock_us(CLOCK_MONOTONIC);
    if (SSL_set_fd(connection->ssl, fd) != 1)
        die("cannot use the connection");
    if (needs_reply(options))
        BIO_set_callback_ex(SSL_get_wbio(connection->ssl), write_past_hangup);
    errno = 0;
    if (SSL_connect(connection->ssl) != 1)
        fail(target, connection->ssl, "the handshake");
}

static void await_reply(const struct target *target, SSL *ssl)
{
    const char *step = target->options->chain != NULL ? "client authentication" : "the request";
    char status[sizeof "HTTP/1.x 200"] = {0};
    size_t filled = 0;
    errno = 0;
    if (SSL_write(ssl, REQUEST, sizeof REQUEST - 1) <= 0)
        fail(target, ssl, step);
    while (filled < sizeof status - 1) {
        size_t got = 0;
        if (SSL_read_ex(ssl, status + filled, sizeof status - 1 - filled, &got) != 1)
            fail(target, ssl, step);
        filled += got;
    }
    if (strcmp(status + strlen("HTTP/1.x "), "200") != 0)
        die("%s failed: the server answered %s", step, status);
}

static void close_connection(struct connection *connection)
{
    int fd = SSL_get_fd(connection->ssl);
    SSL_free(connection->ssl);
    close(fd);
}

/* From the root to the leaf. A resumed handshake verifies none. */
static void put_verified_chain(FILE *out, const SSL *ssl)
{
    const STACK_OF(X509) *chain = SSL_get0_verified_chain(ssl);
    put(out, ",\"chain\":[");
    for (int i = sk_X509_num(chain) - 1; i >= 0; i--) {
        char name[KEY_NAME_SIZE];
        name_key(X509_get0_pubkey(sk_X509_value(chain, i)), name);
        put_string(out, name);
        put(out, "%s", i > 0 ? "," : "");
    }
    put(out, "]");
}

static void put_negotiated(FILE *out, const struct connection *connection)
{
    SSL *ssl = connection->ssl;
    const bool resumed = SSL_session_reused(ssl);
    const char *signature = NULL;
    SSL_get0_peer_signature_name(ssl, &signature);
    put(out, "{\"resumed\":%s,\"client_certificate\":%s,\"certificates_sent\":%d",
        resumed ? "true" : "false", connection->signed_as_client ? "true" : "false",
        resumed ? 0 : sk_X509_num(SSL_get_peer_cert_chain(ssl)));
    put_field(out, "group", SSL_get0_group_name(ssl));
    put_field(out, "signature", signature);
    put_field(out, "compression", compression_name(connection->compression));
    put_verified_chain(out, ssl);
    put(out, "}");
}

void measure_handshake(const struct target *target, FILE *out)
{
    struct connection connection = {0};
    open_connection(target, &connection);
    if (needs_reply(target->options))
        await_reply(target, connection.ssl);
    const long long done_us = clock_us(CLOCK_MONOTONIC);

    BIO *socket = SSL_get_rbio(connection.ssl);
    put(out, "{\"duration_us\":%lld,\"connect_us\":%lld,", done_us - connection.started_us,
        connection.connected_us - connection.started_us);
    put(out, "\"bytes_sent\":%llu,\"bytes_received\":%llu,\"negotiated\":",
        (unsigned long long)BIO_number_written(socket),
        (unsigned long long)BIO_number_read(socket));
    put_negotiated(out, &connection);
    put(out, "}\n");
    close_connection(&connection);
}

SSL_SESSION *fetch_ticket(const struct target *target)
{
    struct connection connection = {0};
    open_connection(target, &connection);
    await_reply(target, connection.ssl);
    SSL_SESSION *ticket = SSL_SESSION_dup(SSL_get_session(connection.ssl));
    if (ticket == NULL || !SSL_SESSION_has_ticket(ticket))
        die("the server issued no session ticket, so nothing can be resumed");
    close_connection(&connection);
    return ticket;
}
