/* The server's side of the line protocol. */
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "output.h"
#include "signers.h"
#include "transport.h"

/* The keys of the first client's chain. */
static _Atomic(struct peer_keys *) client_keys;

static void note_client(const SSL *ssl, int event, int value)
{
    (void)value;
    if (event != SSL_CB_HANDSHAKE_DONE || client_keys != NULL || SSL_session_reused(ssl))
        return;
    struct peer_keys *keys = keep_peer_keys(ssl);
    struct peer_keys *none = NULL;
    if (!atomic_compare_exchange_strong(&client_keys, &none, keys))
        free_peer_keys(keys);
}

int run_server(const struct options *options)
{
    SSL_CTX *context = new_server_context(options);
    if (options->trust != NULL)
        SSL_CTX_set_info_callback(context, note_client);
    struct signers signers = {0};
    find_signer(&signers, context, options);
    put(stdout, "{\"port\":%d", transport_serve(context, options));
    end_line();

    char request[128];
    long long cpu_us = 0;
    while (fgets(request, sizeof request, stdin) != NULL) {
        find_verifiers(&signers, client_keys, options);
        /* This thread serves no client. */
        const long long own_us = clock_us(CLOCK_THREAD_CPUTIME_ID);
        const long long others_us = clock_us(CLOCK_PROCESS_CPUTIME_ID) - own_us;
        cpu_us = others_us > cpu_us ? others_us : cpu_us;
        put(stdout, "{\"cpu_us\":%lld", cpu_us);
        put_signers(&signers);
        end_line();
    }
    /* OpenSSL's exit handler must not run under threads that still use the library. */
    _exit(EXIT_SUCCESS);
}
