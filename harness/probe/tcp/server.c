/* A TLS server with a thread for each open connection. */
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

#include <openssl/err.h>

#include "output.h"
#include "transport.h"

/* A connection whose reset is lost keeps its thread until the timeout, hence the margin. */
enum { MAX_THREADS = 2 * MAX_CLIENTS, RETRY_US = 10000 };

static struct {
    SSL_CTX *context;
    int listener;
    double timeout_s;
    struct page page;
    atomic_int threads;
    atomic_int idle_threads;
} server;

static void send_page(SSL *ssl)
{
    for (long long sent = 0; sent < server.page.size;) {
        size_t size = 0;
        const void *piece = page_piece(&server.page, sent, &size);
        if (SSL_write(ssl, piece, (int)size) <= 0)
            return;
        sent += (long long)size;
    }
}

static void serve(int fd)
{
    char request[1024];
    tune_socket(fd, server.timeout_s);
    SSL *ssl = SSL_new(server.context);
    if (ssl != NULL && SSL_set_fd(ssl, fd) == 1 && SSL_accept(ssl) == 1 &&
        SSL_read(ssl, request, sizeof request) > 0)
        send_page(ssl);
    SSL_free(ssl);
    ERR_clear_error();
    close(fd);
}

static void *accept_forever(void *unused);

static bool add_thread(void)
{
    pthread_t thread;
    atomic_fetch_add(&server.idle_threads, 1);
    if (atomic_fetch_add(&server.threads, 1) < MAX_THREADS &&
        pthread_create(&thread, NULL, accept_forever, NULL) == 0)
        return true;
    atomic_fetch_sub(&server.threads, 1);
    atomic_fetch_sub(&server.idle_threads, 1);
    return false;
}

/* The last idle thread starts another before it serves, so no client waits for a thread. */
static void *accept_forever(void *unused)
{
    (void)unused;
    for (;;) {
        int fd = accept(server.listener, NULL, NULL);
        if (fd < 0) {
            if (errno != ECONNABORTED && errno != EINTR)
                usleep(RETRY_US);
            continue;
        }
        if (atomic_fetch_sub(&server.idle_threads, 1) == 1)
            add_thread();
        serve(fd);
        atomic_fetch_add(&server.idle_threads, 1);
    }
    return NULL;
}

int transport_serve(SSL_CTX *context, const struct options *options)
{
    if (options->retry)
        die("only QUIC has Retry");
    server.context = context;
    server.listener = listen_on(options);
    server.timeout_s = options->timeout_s;
    page_init(&server.page, options->response_bytes);
    if (!add_thread())
        die("cannot start a thread");
    return local_port(server.listener);
}
