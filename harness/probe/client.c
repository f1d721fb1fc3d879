/* The client's side of the line protocol. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "batch.h"
#include "capture.h"
#include "output.h"
#include "watchdog.h"

static void trace_one(const struct target *target, bool with_packets)
{
    if (with_packets)
        start_capture(target);
    struct handshake handshake;
    struct trace trace;
    make_handshake(target, &handshake, &trace);
    const int port = local_port(handshake.connection.fd);
    transport_close(&handshake.connection);
    /* Packets that netem holds back are seen only when it lets them go, within a round trip. */
    if (with_packets)
        stop_capture(port, clock_us(CLOCK_MONOTONIC) - handshake.started_us);

    set_heartbeat(false);
    put_measurement(&handshake.measured);
    put_text("failure", handshake.measured.broken);
    put_negotiated(&handshake.negotiated);
    put_trace(&trace);
    if (with_packets)
        put_capture();
    end_line();
}

/* In the server's order. */
static void put_certificates(const SSL *ssl)
{
    const STACK_OF(X509) *sent = SSL_get_peer_cert_chain(ssl);
    open_list("sent");
    for (int i = 0; i < sk_X509_num(sent); i++) {
        unsigned char *der = NULL;
        const int size = i2d_X509(sk_X509_value(sent, i), &der);
        open_object(NULL);
        put_base64("der", allocated(der), (size_t)size);
        close_object();
        OPENSSL_free(der);
    }
    close_list();
}

/* One connection, and all that it shows of the server. Returns its ticket, or NULL. */
static SSL_SESSION *survey(const struct target *target)
{
    struct handshake handshake;
    make_handshake(target, &handshake, NULL);
    if (target->options->until == HANDSHAKE && !handshake.negotiated.certificate_requested)
        await_verdict(&handshake);
    SSL *ssl = handshake.connection.ssl;
    SSL_SESSION *ticket = handshake.has_ticket ? SSL_SESSION_dup(SSL_get_session(ssl)) : NULL;

    set_heartbeat(false);
    put_measurement(&handshake.measured);
    put_negotiated(&handshake.negotiated);
    put_certificates(ssl);
    put_text("software", handshake.reply.server);
    put_text("encoding", handshake.reply.encoding);
    put_flag("ticket", ticket != NULL);
    transport_close(&handshake.connection);
    end_line();
    return ticket;
}

/* Offers the ticket in a handshake that asks for no page. */
static void try_ticket(struct target target, SSL_SESSION *ticket)
{
    struct options options = *target.options;
    options.until = HANDSHAKE;
    target.options = &options;
    target.ticket = ticket;
    trace_one(&target, false);
}

static void measure(const char *request)
{
    char *rest = NULL;
    char *end = NULL;
    long count = strtol(request, &rest, 10);
    double seconds = strtod(rest, &end);
    if (count < 1 || end == rest || !(seconds >= 0 && seconds <= 1e6))
        die("a request is \"COUNT SECONDS\", with a count of 1 or more");
    run_batch(count, seconds);
}

int run_client(const struct options *options)
{
    struct target target = new_target(options);
    start_clients(&target);
    watch_this_thread();
    start_watchdog(options);
    put_flag("ready", true);
    end_line();

    SSL_SESSION *surveyed = NULL;
    for (const char *request; (request = next_request()) != NULL;) {
        set_heartbeat(true);
        if (options->resume && target.ticket == NULL)
            target.ticket = fetch_ticket(&target);
        const bool capture = strcmp(request, "capture") == 0;
        if (capture || strcmp(request, "trace") == 0) {
            trace_one(&target, capture);
        } else if (options->ordinary && strcmp(request, "survey") == 0) {
            SSL_SESSION_free(surveyed);
            surveyed = survey(&target);
        } else if (options->ordinary && strcmp(request, "resume") == 0) {
            try_ticket(target, surveyed);
        } else {
            measure(request);
        }
    }
    /* OpenSSL's exit handler must not run under threads that have used the library. */
    _exit(EXIT_SUCCESS);
}
