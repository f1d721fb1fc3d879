#include "endpoint.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <string.h>

#include <openssl/rand.h>

#include "output.h"

/* Flow control never holds a page back: the largest has 2^30 bytes. */
static const uint64_t FLOW_WINDOW = 1ULL << 31;
enum { SOCKET_BUFFER_BYTES = 1 << 24 };

ngtcp2_tstamp now_ns(void)
{
    return (ngtcp2_tstamp)clock_us(CLOCK_MONOTONIC) * NGTCP2_MICROSECONDS;
}

static void fill_randomly(uint8_t *bytes, size_t size, const ngtcp2_rand_ctx *unused)
{
    (void)unused;
    if (RAND_bytes(bytes, (int)size) != 1)
        die("there are no random bytes");
}

ngtcp2_cid random_id(void)
{
    ngtcp2_cid id = {.datalen = ID_BYTES};
    fill_randomly(id.data, id.datalen, NULL);
    return id;
}

static int make_spare_id(ngtcp2_conn *conn, ngtcp2_cid *id, uint8_t *token, size_t size,
                         void *owner)
{
    (void)conn, (void)owner;
    id->datalen = size;
    fill_randomly(id->data, size, NULL);
    fill_randomly(token, NGTCP2_STATELESS_RESET_TOKENLEN, NULL);
    return 0;
}

static ngtcp2_cc_algo congestion_control(const char *name)
{
    if (strcmp(name, "cubic") == 0)
        return NGTCP2_CC_ALGO_CUBIC;
    if (strcmp(name, "reno") == 0)
        return NGTCP2_CC_ALGO_RENO;
    if (strcmp(name, "bbr") == 0)
        return NGTCP2_CC_ALGO_BBR;
    die("ngtcp2 has no congestion control %s", name);
}

static void start_library(void)
{
    if (ngtcp2_crypto_ossl_init() != 0)
        die("cannot start ngtcp2");
}

struct recipe new_recipe(const struct options *options)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_library);
    struct recipe recipe = {
        .callbacks = {.recv_crypto_data = ngtcp2_crypto_recv_crypto_data_cb,
                      .encrypt = ngtcp2_crypto_encrypt_cb,
                      .decrypt = ngtcp2_crypto_decrypt_cb,
                      .hp_mask = ngtcp2_crypto_hp_mask_cb,
                      .update_key = ngtcp2_crypto_update_key_cb,
                      .delete_crypto_aead_ctx = ngtcp2_crypto_delete_crypto_aead_ctx_cb,
                      .delete_crypto_cipher_ctx = ngtcp2_crypto_delete_crypto_cipher_ctx_cb,
                      .get_path_challenge_data = ngtcp2_crypto_get_path_challenge_data_cb,
                      .version_negotiation = ngtcp2_crypto_version_negotiation_cb,
                      .rand = fill_randomly,
                      .get_new_connection_id = make_spare_id}};
    ngtcp2_settings_default(&recipe.settings);
    recipe.settings.initial_ts = now_ns();
    recipe.settings.cc_algo = congestion_control(options->congestion_control);
    recipe.settings.no_pmtud = 1;
    ngtcp2_transport_params_default(&recipe.parameters);
    recipe.parameters.initial_max_data = FLOW_WINDOW;
    recipe.parameters.initial_max_stream_data_bidi_local = FLOW_WINDOW;
    recipe.parameters.initial_max_stream_data_bidi_remote = FLOW_WINDOW;
    recipe.parameters.initial_max_streams_bidi = 1;
    return recipe;
}

int new_udp_socket(int family)
{
    const int fd = socket(family, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (fd < 0)
        die("cannot open a UDP socket: %s", strerror(errno));
    setsockopt(fd, SOL_SOCKET, SO_RCVBUF, &(int){SOCKET_BUFFER_BYTES}, sizeof(int));
    return fd;
}

void await_datagram(int fd, ngtcp2_tstamp deadline)
{
    const ngtcp2_tstamp now = now_ns();
    const ngtcp2_duration left = deadline > now ? deadline - now : 0;
    const struct timespec patience = {(time_t)(left / NGTCP2_SECONDS),
                                      (long)(left % NGTCP2_SECONDS)};
    ppoll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, &patience, NULL);
}

static ngtcp2_conn *conn_of(ngtcp2_crypto_conn_ref *reference)
{
    return ((struct endpoint *)reference->user_data)->conn;
}

void attach_tls(struct endpoint *endpoint, SSL *ssl)
{
    const bool is_server = ngtcp2_conn_is_server(endpoint->conn);
    endpoint->ssl = ssl;
    endpoint->reference = (ngtcp2_crypto_conn_ref){conn_of, endpoint};
    SSL_set_app_data(ssl, &endpoint->reference);
    (is_server ? SSL_set_accept_state : SSL_set_connect_state)(ssl);
    if ((is_server ? ngtcp2_crypto_ossl_configure_server_session(ssl)
                   : ngtcp2_crypto_ossl_configure_client_session(ssl)) != 0 ||
        ngtcp2_crypto_ossl_ctx_new(&endpoint->crypto, ssl) != 0)
        die("cannot set up TLS for QUIC");
    ngtcp2_conn_set_tls_native_handle(endpoint->conn, endpoint->crypto);
}

bool send_datagram(struct endpoint *endpoint, const uint8_t *datagram, size_t size)
{
    const ngtcp2_addr *peer = &endpoint->path.path.remote;
    trace_bytes(endpoint->trace, true, size);
    endpoint->traffic.bytes_sent += size;
    return sendto(endpoint->fd, datagram, size, 0, peer->addr, peer->addrlen) >= 0;
}

/* Two pieces of a page, so that a datagram can be filled across the end of one. */
static size_t unsent(const struct endpoint *endpoint, ngtcp2_vec pieces[2], uint32_t *flags)
{
    size_t count = 0;
    long long offset = endpoint->stream_sent;
    for (; count < 2 && offset < endpoint->stream_bytes; count++) {
        size_t size = (size_t)(endpoint->stream_bytes - offset);
        const void *start = endpoint->page != NULL ? page_piece(endpoint->page, offset, &size)
                                                   : endpoint->request + offset;
        pieces[count] = (ngtcp2_vec){(uint8_t *)start, size};
        offset += (long long)size;
    }
    *flags = count > 0 && offset == endpoint->stream_bytes ? NGTCP2_WRITE_STREAM_FLAG_FIN : 0;
    return count;
}

int advance(struct endpoint *endpoint)
{
    const ngtcp2_tstamp now = now_ns();
    const int error = ngtcp2_conn_handle_expiry(endpoint->conn, now);
    if (error != 0)
        return error;
    /* A client has little to send, and its clock stops when that has left. */
    const bool paced = ngtcp2_conn_is_server(endpoint->conn);
    const size_t quantum = paced ? ngtcp2_conn_get_send_quantum(endpoint->conn) : SIZE_MAX;
    for (size_t burst = 0; burst < quantum;) {
        uint8_t datagram[DATAGRAM_BYTES];
        ngtcp2_vec pieces[2];
        uint32_t flags = 0;
        ngtcp2_ssize taken = 0;
        const size_t count = unsent(endpoint, pieces, &flags);
        const ngtcp2_ssize size =
            ngtcp2_conn_writev_stream(endpoint->conn, NULL, NULL, datagram, sizeof datagram, &taken,
                                      flags, count > 0 ? endpoint->stream : -1, pieces, count, now);
        if (size < 0)
            return (int)size;
        if (size == 0)
            break;
        endpoint->stream_sent += taken > 0 ? taken : 0;
        if (!send_datagram(endpoint, datagram, (size_t)size))
            return NGTCP2_ERR_CALLBACK_FAILURE;
        burst += (size_t)size;
    }
    if (paced)
        ngtcp2_conn_update_pkt_tx_time(endpoint->conn, now);
    return 0;
}

size_t write_farewell(struct endpoint *endpoint, int error, uint8_t datagram[DATAGRAM_BYTES])
{
    ngtcp2_ccerr reason;
    ngtcp2_ccerr_default(&reason);
    if (error == NGTCP2_ERR_CRYPTO)
        ngtcp2_ccerr_set_tls_alert(&reason, ngtcp2_conn_get_tls_alert(endpoint->conn), NULL, 0);
    else if (error != 0)
        ngtcp2_ccerr_set_liberr(&reason, error, NULL, 0);
    const ngtcp2_ssize size = ngtcp2_conn_write_connection_close(
        endpoint->conn, NULL, NULL, datagram, DATAGRAM_BYTES, &reason, now_ns());
    return size > 0 ? (size_t)size : 0;
}

void free_endpoint(struct endpoint *endpoint)
{
    SSL_set_app_data(endpoint->ssl, NULL);
    SSL_free(endpoint->ssl);
    ngtcp2_conn_del(endpoint->conn);
    ngtcp2_crypto_ossl_ctx_del(endpoint->crypto);
}
