/* Both sides of a handshake in one thread, with no network: what each sends, and after how much
 * CPU time of its own. That is all that a model of the network needs. */
#include <stdlib.h>
#include <string.h>

#include "handshake.h"
#include "output.h"

/* More turns than a handshake with HelloRetryRequest and a ticket takes. */
enum { MAX_TURNS = 8 };

struct side {
    SSL *ssl;
    struct trace trace;
    long long cpu_us;
    bool finished;
};

static void on_message(int sent, int version, int content_type, const void *message, size_t size,
                       SSL *ssl, void *trace)
{
    (void)version;
    (void)ssl;
    if (content_type == SSL3_RT_HANDSHAKE && size >= SSL3_HM_HEADER_LENGTH)
        trace_message(trace, sent, message, size);
}

static void join(struct side *writer, const struct side *reader)
{
    BIO *pipe = allocated(BIO_new(BIO_s_mem()));
    BIO_up_ref(pipe);
    SSL_set0_wbio(writer->ssl, pipe);
    SSL_set0_rbio(reader->ssl, pipe);
    writer->trace.clock = CLOCK_THREAD_CPUTIME_ID;
    SSL_set_msg_callback(writer->ssl, on_message);
    SSL_set_msg_callback_arg(writer->ssl, &writer->trace);
}

/* Lets a side work until it must wait for the other. Its trace's clock runs only meanwhile. */
static void take_turn(struct side *side, const struct options *options)
{
    if (side->finished)
        return;
    side->trace.origin_us = clock_us(CLOCK_THREAD_CPUTIME_ID) - side->cpu_us;
    const int result = SSL_do_handshake(side->ssl);
    side->cpu_us = clock_us(CLOCK_THREAD_CPUTIME_ID) - side->trace.origin_us;
    side->finished = result == 1;
    if (!side->finished && SSL_get_error(side->ssl, result) != SSL_ERROR_WANT_READ)
        fail_handshake(options, side->ssl, "the handshake");
}

static void shake_hands(struct side *client, struct side *server, const struct target *target,
                        SSL_CTX *server_context)
{
    *client = (struct side){.ssl = new_client_ssl(target)};
    *server = (struct side){.ssl = allocated(SSL_new(server_context))};
    SSL_set_connect_state(client->ssl);
    SSL_set_accept_state(server->ssl);
    join(client, server);
    join(server, client);
    for (int turn = 0; !client->finished || !server->finished; turn++) {
        if (turn == MAX_TURNS)
            die("the handshake does not end");
        take_turn(turn % 2 == 0 ? client : server, target->options);
    }
}

static SSL_SESSION *ticket_in_memory(const struct target *target, SSL_CTX *server_context)
{
    struct side client;
    struct side server;
    char nothing = 0;
    shake_hands(&client, &server, target, server_context);
    SSL_read(client.ssl, &nothing, 1);
    SSL_SESSION *ticket = keep_ticket(client.ssl);
    SSL_free(client.ssl);
    SSL_free(server.ssl);
    free(client.trace.events);
    free(server.trace.events);
    return ticket;
}

static void put_side(const char *key, struct side *side)
{
    open_object(key);
    put_number("cpu_us", side->cpu_us);
    put_number("bytes_sent", BIO_number_written(SSL_get_wbio(side->ssl)));
    put_trace(&side->trace);
    close_object();
    SSL_free(side->ssl);
}

int run_flights(const struct options *options)
{
    struct options client_options;
    if (options->operands[0] == NULL || !parse_options(options->operands - 1, &client_options))
        die("the client's options must follow --");
    SSL_CTX *server_context = new_server_context(options);
    struct target target = new_target(&client_options);
    if (client_options.resume)
        target.ticket = ticket_in_memory(&target, server_context);
    struct page page;
    page_init(&page, options->response_bytes);
    put_number("request_bytes", strlen(target.request));
    put_number("reply_bytes", page.size);
    end_line();

    while (next_request() != NULL) {
        struct side client;
        struct side server;
        shake_hands(&client, &server, &target, server_context);
        put_flag("resumed", SSL_session_reused(client.ssl));
        put_side("client", &client);
        put_side("server", &server);
        end_line();
    }
    SSL_SESSION_free(target.ticket);
    SSL_CTX_free(target.context);
    SSL_CTX_free(server_context);
    freeaddrinfo(target.address);
    free(target.request);
    return EXIT_SUCCESS;
}
