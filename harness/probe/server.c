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
    static atomic_flag noted = ATOMIC_FLAG_INIT;
    (void)value;
    if (event == SSL_CB_HANDSHAKE_DONE && !SSL_session_reused(ssl) &&
        !atomic_flag_test_and_set(&noted))
        client_keys = keep_peer_keys(ssl);
}

int run_server(const struct options *options)
{
    SSL_CTX *context = new_server_context(options);
    if (options->trust != NULL)
        SSL_CTX_set_info_callback(context, note_client);
    struct signers signers = {0};
    find_signer(&signers, context, options);
    put_number("port", transport_serve(context, options));
    end_line();

    long long cpu_us = 0;
    while (next_request() != NULL) {
        find_verifiers(&signers, client_keys, options);
        /* This thread serves no client. */
        const long long own_us = clock_us(CLOCK_THREAD_CPUTIME_ID);
        const long long others_us = clock_us(CLOCK_PROCESS_CPUTIME_ID) - own_us;
        cpu_us = others_us > cpu_us ? others_us : cpu_us;
        put_number("cpu_us", cpu_us);
        put_signers(&signers);
        end_line();
    }
    /* OpenSSL's exit handler must not run under threads that still use the library. */
    _exit(EXIT_SUCCESS);
}
