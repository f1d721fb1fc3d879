/* A TLS server with a thread for each open connection. It answers any request with "200 OK". */
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include <openssl/err.h>

#include "net.h"
#include "output.h"
#include "tls.h"

/* A connection whose reset is lost keeps its thread until the timeout, hence the margin. */
enum { MAX_THREADS = 2 * MAX_CLIENTS, TICKET_LIFETIME_S = 7 * 24 * 3600, RETRY_US = 10000 };

static const char REPLY[] = "HTTP/1.0 200 OK\r\nContent-Length: 0\r\n\r\n";

struct server {
    SSL_CTX *context;
    int listener;
    double timeout_s;
    atomic_int threads;
    atomic_int idle_threads;
};

static void serve(const struct server *server, int fd)
{
    char request[1024];
    tune_socket(fd, server->timeout_s);
    SSL *ssl = SSL_new(server->context);
    if (ssl != NULL && SSL_set_fd(ssl, fd) == 1 && SSL_accept(ssl) == 1 &&
        SSL_read(ssl, request, sizeof request) > 0)
        SSL_write(ssl, REPLY, sizeof REPLY - 1);
    SSL_free(ssl);
    ERR_clear_error();
    close(fd);
}

static void *accept_forever(void *argument);

static bool add_thread(struct server *server)
{
    pthread_t thread;
    atomic_fetch_add(&server->idle_threads, 1);
    if (atomic_fetch_add(&server->threads, 1) < MAX_THREADS &&
        pthread_create(&thread, NULL, accept_forever, server) == 0) {
        pthread_detach(thread);
        return true;
    }
    atomic_fetch_sub(&server->threads, 1);
    atomic_fetch_sub(&server->idle_threads, 1);
    return false;
}

/* The last idle thread starts another before it serves, so no client waits for a thread. */
static void *accept_forever(void *argument)
{
    struct server *server = argument;
    for (;;) {
        int fd = accept(server->listener, NULL, NULL);
        if (fd < 0) {
            if (errno != ECONNABORTED && errno != EINTR)
                usleep(RETRY_US);
            continue;
        }
        if (atomic_fetch_sub(&server->idle_threads, 1) == 1)
            add_thread(server);
        serve(server, fd);
        atomic_fetch_add(&server->idle_threads, 1);
    }
    return NULL;
}

int run_server(const struct options *options)
{
    if (options->chain == NULL)
        die("the server needs --chain and --key");
    int port = 0;
    struct server server = {
        .context = new_context(TLS_server_method(), options),
        .listener = listen_on(options, &port),
        .timeout_s = options->timeout_s,
    };
    SSL_CTX_set_num_tickets(server.context, options->resume ? 1 : 0);
    SSL_CTX_set_timeout(server.context, TICKET_LIFETIME_S);
    if (!add_thread(&server))
        die("cannot start a thread");
    put(stdout, "{\"port\":%d", port);
    end_line();

    char request[128];
    while (fgets(request, sizeof request, stdin) != NULL) {
        put(stdout, "{\"cpu_us\":%lld", clock_us(CLOCK_PROCESS_CPUTIME_ID));
        end_line();
    }
    /* OpenSSL's exit handler must not run under threads that still use the library. */
    _exit(EXIT_SUCCESS);
}
