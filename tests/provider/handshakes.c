/* provider-handshakes: runs verified TLS handshakes in memory, with the chain in the current
 * folder. Callgrind counts the instructions of counted_handshakes. */
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <stdlib.h>

enum { COUNT = 5, MAX_FLIGHTS = 10 };

static void require(int condition)
{
    if (!condition) {
        ERR_print_errors_fp(stderr);
        _Exit(EXIT_FAILURE);
    }
}

static void handshake(SSL_CTX *context)
{
    SSL *client = SSL_new(context);
    SSL *server = SSL_new(context);
    BIO *near = NULL;
    BIO *far = NULL;

    require(client != NULL && server != NULL && BIO_new_bio_pair(&near, 0, &far, 0));
    SSL_set_bio(client, near, near);
    SSL_set_bio(server, far, far);
    SSL_set_verify(client, SSL_VERIFY_PEER, NULL);
    for (int flight = 0; !SSL_is_init_finished(server); flight++) {
        require(flight < MAX_FLIGHTS);
        (void)SSL_connect(client);
        (void)SSL_accept(server);
    }
    SSL_free(server);
    SSL_free(client);
}

__attribute__((noinline)) void counted_handshakes(SSL_CTX *context)
{
    for (int index = 0; index < COUNT; index++)
        handshake(context);
}

int main(void)
{
    SSL_CTX *context = SSL_CTX_new(TLS_method());

    require(context != NULL && SSL_CTX_use_certificate_chain_file(context, "chain.pem") &&
            SSL_CTX_use_PrivateKey_file(context, "server.key", SSL_FILETYPE_PEM) &&
            SSL_CTX_load_verify_file(context, "root.pem") && SSL_CTX_set_num_tickets(context, 0));
    handshake(context); /* fills the caches */
    counted_handshakes(context);
    SSL_CTX_free(context);
    return EXIT_SUCCESS;
}
