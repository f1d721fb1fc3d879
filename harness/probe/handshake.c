#include "handshake.h"

#include <errno.h>
#include <string.h>

#include <openssl/err.h>

#include "output.h"
#include "stapling.h"

/* How often a ticket is asked for, where connections can break. */
enum { TICKET_ATTEMPTS = 20 };

/* A verdict takes one round trip, and a handshake two. This allows for a busy server besides. */
enum { VERDICT_US = 250000 };

struct target new_target(const struct options *options)
{
    static const unsigned char HTTP_1_1[] = "\x08http/1.1";
    if (options->trust == NULL || options->host_name == NULL || options->host_name[0] == '\0')
        die("the client verifies every handshake, so it needs --trust and --name");
    struct target target = {
        .options = options,
        .address = resolve(options),
        .context = new_context(TLS_client_method(), options),
        .request = new_request(options),
    };
    if (options->path != NULL &&
        SSL_CTX_set_alpn_protos(target.context, HTTP_1_1, sizeof HTTP_1_1 - 1) != 0)
        die("out of memory");
    return target;
}

/* RFC 6066 allows no address as a server's name. */
static bool is_address(const char *name)
{
    return strchr(name, ':') != NULL || name[strspn(name, "0123456789.")] == '\0';
}

SSL *new_client_ssl(const struct target *target)
{
    const char *name = target->options->host_name;
    SSL *ssl = SSL_new(target->context);
    if (ssl == NULL || (!is_address(name) && SSL_set_tlsext_host_name(ssl, name) != 1) ||
        SSL_set1_host(ssl, name) != 1)
        die("cannot ask for the host name %s", name);
    if (target->ticket != NULL) {
        /* libssl spoils a session that ends without close_notify, so each gets a copy. */
        SSL_SESSION *copy = SSL_SESSION_dup(target->ticket);
        if (copy == NULL || SSL_set_session(ssl, copy) != 1)
            die("cannot reuse the session");
        SSL_SESSION_free(copy);
    }
    return ssl;
}

void fail_handshake(const struct options *options, const SSL *ssl, const char *step)
{
    int cause = errno;
    long verdict = SSL_get_verify_result(ssl);
    if (verdict != X509_V_OK) {
        ERR_clear_error();
        die("verify error %ld: %s", verdict, X509_verify_cert_error_string(verdict));
    }
    if (cause == EAGAIN && options->ordinary)
        die("%s timed out: it was not over %g s after connecting", step, options->timeout_s);
    if (cause == EAGAIN)
        die("%s timed out: the server was silent for %g s", step, options->timeout_s);
    if (ERR_peek_error() != 0)
        die("%s failed", step);
    die("%s failed: %s", step, cause != 0 ? strerror(cause) : "the server closed the connection");
}

static void note_sizes(struct handshake *handshake, const unsigned char *received, size_t size)
{
    struct connection *connection = &handshake->connection;
    /* RFC 8879 puts the length in three bytes, after two for the algorithm. */
    const unsigned char *length = received + SSL3_HM_HEADER_LENGTH + 2;
    if (received[0] == SSL3_MT_SERVER_HELLO && connection->hello_bytes == 0)
        connection->hello_bytes = transport_traffic(connection).bytes_sent;
    if (received[0] == SSL3_MT_CERTIFICATE)
        handshake->measured.certificate_bytes = size - SSL3_HM_HEADER_LENGTH;
    if (received[0] == SSL3_MT_COMPRESSED_CERTIFICATE && size >= SSL3_HM_HEADER_LENGTH + 5)
        handshake->measured.certificate_bytes = length[0] << 16 | length[1] << 8 | length[2];
    if (received[0] == SSL3_MT_CERTIFICATE_VERIFY)
        handshake->measured.verify_bytes = size;
    handshake->has_ticket |= received[0] == SSL3_MT_NEWSESSION_TICKET;
    if (received[0] == SSL3_MT_FINISHED)
        handshake->measured.flight_bytes = transport_traffic(connection).bytes_received;
    handshake->measured.hello_bytes = connection->hello_bytes;
}

static void on_message(int sent, int version, int content_type, const void *message, size_t size,
                       SSL *ssl, void *argument)
{
    (void)version;
    (void)ssl;
    struct handshake *handshake = argument;
    if (content_type != SSL3_RT_HANDSHAKE || size < SSL3_HM_HEADER_LENGTH)
        return;
    note_message(&handshake->negotiated, sent, message, size);
    if (!sent)
        note_sizes(handshake, message, size);
    trace_message(handshake->connection.trace, sent, message, size);
}

/* Passes on a success, or a failure that is to be counted. Dies of any other. */
static bool survived(const struct connection *connection, bool succeeded, const char *step)
{
    if (!succeeded && connection->broken == NULL)
        fail_handshake(connection->options, connection->ssl, step);
    return succeeded;
}

static void stop_clock(struct handshake *handshake)
{
    const long long now_us = clock_us(CLOCK_MONOTONIC);
    handshake->measured.duration_us = now_us - handshake->started_us;
    handshake->measured.connect_us = handshake->connection.connected_us - handshake->started_us;
    handshake->measured.traffic = transport_traffic(&handshake->connection);
    handshake->measured.retransmissions = transport_retransmissions(&handshake->connection);
    handshake->measured.staple_bytes = staple_bytes(handshake->connection.ssl);
    handshake->negotiated.retried = handshake->connection.retried;
    note_outcome(&handshake->negotiated, handshake->connection.ssl);
    handshake->bookkeeping_us = clock_us(CLOCK_MONOTONIC) - now_us;
}

/* The reply is read to its end even where the clock stops sooner. What was left of it would
 * otherwise queue on the link, in the way of the next handshake. */
static void fetch_page(const struct target *target, struct handshake *handshake)
{
    struct connection *connection = &handshake->connection;
    const char *step = "the request";
    if (target->options->chain != NULL)
        step = "client authentication";
    else if (handshake->negotiated.certificate_requested)
        step = "the request without a client certificate";
    struct reply *reply = &handshake->reply;
    *reply = (struct reply){.step = step, .ordinary = target->options->ordinary};
    trace_named(connection->trace, true, "request", strlen(target->request));
    if (!survived(connection, transport_request(connection, target->request), step))
        return;
    while (reply->all_bytes == 0)
        if (!survived(connection, transport_receive(connection, reply), step))
            return;
    if (target->options->until != LAST_BYTE)
        stop_clock(handshake);
    while (reply->part != COMPLETE)
        if (!survived(connection, transport_receive(connection, reply), "reading the reply"))
            return;
    if (target->options->until == LAST_BYTE)
        stop_clock(handshake);
    trace_named(connection->trace, false, "reply", (size_t)reply->all_bytes);
    handshake->measured.response_bytes = reply->body_bytes;
}

void await_verdict(struct handshake *handshake)
{
    struct connection *connection = &handshake->connection;
    const bool asked = handshake->negotiated.certificate_requested;
    const long long since_us = clock_us(CLOCK_MONOTONIC);
    connection->deadline_us = since_us + VERDICT_US + handshake->measured.duration_us;
    SSL_clear_mode(connection->ssl, SSL_MODE_AUTO_RETRY); /* So that a ticket ends the read. */
    char greeting = 0;
    errno = 0;
    const int size = SSL_read(connection->ssl, &greeting, 1);
    const int outcome = SSL_get_error(connection->ssl, size);
    const int alert = ERR_GET_REASON(ERR_peek_error()) - SSL_AD_REASON_OFFSET;
    const bool alerted = alert > 0 && alert <= UINT8_MAX;
    /* Some servers hang up on a client that they reject, and send no alert. */
    const bool hung_up = outcome == SSL_ERROR_SSL || outcome == SSL_ERROR_SYSCALL;
    if (alerted || (asked && hung_up))
        fail_handshake(connection->options, connection->ssl,
                       asked ? "the handshake without a client certificate" : "the handshake");
    ERR_clear_error();
    handshake->bookkeeping_us += clock_us(CLOCK_MONOTONIC) - since_us;
}

static void converse(const struct target *target, struct handshake *handshake, struct trace *trace,
                     bool with_request)
{
    struct connection *connection = &handshake->connection;
    *handshake = (struct handshake){.measured.response_bytes = -1};
    *connection = (struct connection){.options = target->options,
                                      .ssl = new_client_ssl(target),
                                      .expects_reply = with_request || target->options->ordinary,
                                      .trace = trace};
    SSL_set_msg_callback(connection->ssl, on_message);
    SSL_set_msg_callback_arg(connection->ssl, handshake);
    handshake->started_us = clock_us(CLOCK_MONOTONIC);
    if (trace != NULL)
        *trace = (struct trace){.clock = CLOCK_MONOTONIC, .origin_us = handshake->started_us};
    if (survived(connection, transport_open(connection, target->address), "the handshake")) {
        handshake->measured.handshake_us = clock_us(CLOCK_MONOTONIC) - handshake->started_us;
        if (with_request)
            fetch_page(target, handshake);
        else
            stop_clock(handshake);
    }
    handshake->measured.broken = connection->broken;
}

void make_handshake(const struct target *target, struct handshake *handshake, struct trace *trace)
{
    /* In TLS 1.3 the client finishes first. Only a reply shows that the server accepted it. */
    const struct options *options = target->options;
    const bool with_request = options->until != HANDSHAKE || options->chain != NULL;
    converse(target, handshake, trace, with_request);
    if (options->ordinary && !with_request && handshake->negotiated.certificate_requested)
        await_verdict(handshake);
}

void put_measurement(const struct measurement *measured)
{
    put_number("duration_us", measured->duration_us);
    put_number("connect_us", measured->connect_us);
    put_number("bytes_sent", measured->traffic.bytes_sent);
    put_number("bytes_received", measured->traffic.bytes_received);
    put_number("retransmissions", measured->retransmissions);
    put_number("hello_bytes", measured->hello_bytes);
    put_number("flight_bytes", measured->flight_bytes);
    put_number("certificate_bytes", measured->certificate_bytes);
    put_number("staple_bytes", measured->staple_bytes);
    put_number("handshake_us", measured->handshake_us);
    put_number("verify_bytes", measured->verify_bytes);
    if (measured->response_bytes >= 0)
        put_number("response_bytes", measured->response_bytes);
}

SSL_SESSION *keep_ticket(const SSL *ssl)
{
    SSL_SESSION *ticket = SSL_SESSION_dup(SSL_get_session(ssl));
    if (ticket == NULL || !SSL_SESSION_has_ticket(ticket))
        die("the server issued no session ticket, so nothing can be resumed");
    return ticket;
}

SSL_SESSION *fetch_ticket(const struct target *target)
{
    struct handshake handshake;
    for (int attempt = 1;; attempt++) {
        converse(target, &handshake, NULL, true);
        if (handshake.measured.broken == NULL)
            break;
        if (attempt == TICKET_ATTEMPTS)
            die("no connection lasted long enough to get a ticket: %s", handshake.measured.broken);
        transport_close(&handshake.connection);
    }
    SSL_SESSION *ticket = keep_ticket(handshake.connection.ssl);
    transport_close(&handshake.connection);
    return ticket;
}
