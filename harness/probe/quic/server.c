/* A QUIC server with a thread for each core. The kernel shares the clients out among the threads'
 * sockets, by their ports. */
#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <openssl/err.h>
#include <openssl/rand.h>

#include "endpoint.h"
#include "output.h"

/* For each thread. A connection whose close is lost stays until the timeout, hence the margin. */
enum { MAX_CONNECTIONS = 4 * MAX_CLIENTS };

static struct {
    const struct options *options;
    SSL_CTX *context;
    struct page page;
    struct addrinfo *address;
    ngtcp2_duration timeout_ns;
    uint8_t token_secret[32];
} server;

struct served {
    struct served *next;
    struct endpoint endpoint;
    ngtcp2_cid own_id, first_id; /* The client uses the second until it has heard the first. */
    bool touched;                /* A datagram has come since it last sent. */
    bool over;
    /* After an error, this answers whatever else comes, in case it was lost. */
    size_t farewell_size;
    uint8_t farewell[DATAGRAM_BYTES];
    ngtcp2_tstamp forget_at;
};

struct worker {
    int fd;
    int count;
    struct served *connections;
};

struct datagram {
    uint8_t bytes[DATAGRAM_BYTES];
    size_t size;
    struct sockaddr_storage peer;
    socklen_t peer_size;
};

static int on_stream(ngtcp2_conn *conn, uint32_t flags, int64_t stream, uint64_t offset,
                     const uint8_t *data, size_t size, void *owner, void *unused)
{
    (void)conn, (void)offset, (void)data, (void)size, (void)unused;
    struct served *served = owner;
    if (flags & NGTCP2_STREAM_DATA_FLAG_FIN) {
        served->endpoint.stream = stream;
        served->endpoint.page = &server.page;
        served->endpoint.stream_bytes = server.page.size;
    }
    return 0;
}

static int choose_application(SSL *ssl, const unsigned char **chosen, unsigned char *size,
                              const unsigned char *offered, unsigned offered_size, void *unused)
{
    (void)ssl, (void)unused;
    return SSL_select_next_proto((unsigned char **)chosen, size, (const uint8_t *)APPLICATION,
                                 strlen(APPLICATION), offered,
                                 offered_size) == OPENSSL_NPN_NEGOTIATED
               ? SSL_TLSEXT_ERR_OK
               : SSL_TLSEXT_ERR_ALERT_FATAL;
}

static void send_retry(const struct worker *worker, const struct datagram *datagram,
                       const ngtcp2_pkt_hd *header)
{
    const struct sockaddr *peer = (const struct sockaddr *)&datagram->peer;
    const ngtcp2_cid id = random_id();
    uint8_t token[NGTCP2_CRYPTO_MAX_RETRY_TOKENLEN2];
    uint8_t retry[DATAGRAM_BYTES];
    const ngtcp2_ssize token_size = ngtcp2_crypto_generate_retry_token2(
        token, server.token_secret, sizeof server.token_secret, header->version, peer,
        datagram->peer_size, &id, &header->dcid, now_ns());
    if (token_size < 0)
        return;
    const ngtcp2_ssize size = ngtcp2_crypto_write_retry(
        retry, sizeof retry, header->version, &header->scid, &id, &header->dcid, token, token_size);
    if (size > 0)
        sendto(worker->fd, retry, (size_t)size, 0, peer, datagram->peer_size);
}

/* A good token proves the client's address, which lifts the limit on amplification. */
static bool redeem_token(const struct datagram *datagram, const ngtcp2_pkt_hd *header,
                         struct recipe *recipe)
{
    recipe->settings.token = header->token;
    recipe->settings.tokenlen = header->tokenlen;
    recipe->settings.token_type = NGTCP2_TOKEN_TYPE_RETRY;
    recipe->parameters.retry_scid = header->dcid;
    recipe->parameters.retry_scid_present = 1;
    return ngtcp2_crypto_verify_retry_token2(
               &recipe->parameters.original_dcid, header->token, header->tokenlen,
               server.token_secret, sizeof server.token_secret, header->version,
               (const struct sockaddr *)&datagram->peer, datagram->peer_size, &header->dcid,
               server.timeout_ns, now_ns()) == 0;
}

/* Returns NULL if the datagram starts no connection. */
static struct served *admit(struct worker *worker, const struct datagram *datagram)
{
    ngtcp2_pkt_hd header;
    if (worker->count == MAX_CONNECTIONS || ngtcp2_accept(&header, datagram->bytes, datagram->size))
        return NULL;
    if (server.options->retry && header.tokenlen == 0) {
        send_retry(worker, datagram, &header);
        return NULL;
    }
    struct recipe recipe = new_recipe(server.options);
    recipe.callbacks.recv_client_initial = ngtcp2_crypto_recv_client_initial_cb;
    recipe.callbacks.recv_stream_data = on_stream;
    recipe.parameters.max_idle_timeout = server.timeout_ns;
    recipe.parameters.original_dcid = header.dcid;
    recipe.parameters.original_dcid_present = 1;
    if (server.options->retry && !redeem_token(datagram, &header, &recipe))
        return NULL;

    struct served *served = allocated(malloc(sizeof *served));
    *served = (struct served){.next = worker->connections,
                              .endpoint = {.fd = worker->fd},
                              .own_id = random_id(),
                              .first_id = header.dcid};
    struct endpoint *endpoint = &served->endpoint;
    ngtcp2_path_storage_init(&endpoint->path, server.address->ai_addr, server.address->ai_addrlen,
                             (const struct sockaddr *)&datagram->peer, datagram->peer_size, NULL);
    if (ngtcp2_conn_server_new(&endpoint->conn, &header.scid, &served->own_id, &endpoint->path.path,
                               header.version, &recipe.callbacks, &recipe.settings,
                               &recipe.parameters, NULL, served) != 0) {
        free(served);
        return NULL;
    }
    attach_tls(endpoint, allocated(SSL_new(server.context)));
    worker->connections = served;
    worker->count++;
    return served;
}

static struct served *find(struct worker *worker, const struct datagram *datagram)
{
    ngtcp2_version_cid ids;
    if (datagram->size == 0 ||
        ngtcp2_pkt_decode_version_cid(&ids, datagram->bytes, datagram->size, ID_BYTES) != 0 ||
        ids.dcidlen > NGTCP2_MAX_CIDLEN)
        return NULL;
    ngtcp2_cid id;
    ngtcp2_cid_init(&id, ids.dcid, ids.dcidlen);
    for (struct served *served = worker->connections; served != NULL; served = served->next)
        if (ngtcp2_cid_eq(&id, &served->own_id) || ngtcp2_cid_eq(&id, &served->first_id))
            return served;
    return admit(worker, datagram);
}

static void end_on_error(struct served *served, int error)
{
    if (error == 0)
        return;
    served->over = true;
    if (error != NGTCP2_ERR_DRAINING && error != NGTCP2_ERR_IDLE_CLOSE &&
        error != NGTCP2_ERR_DROP_CONN && error != NGTCP2_ERR_RETRY) {
        served->farewell_size = write_farewell(&served->endpoint, error, served->farewell);
        served->forget_at = now_ns() + server.timeout_ns;
    }
    ERR_clear_error();
}

static void take_in(struct worker *worker)
{
    for (int i = 0; i < DATAGRAMS_PER_ANSWER; i++) {
        struct datagram datagram;
        datagram.peer_size = sizeof datagram.peer;
        const ssize_t size =
            recvfrom(worker->fd, datagram.bytes, sizeof datagram.bytes, MSG_DONTWAIT,
                     (struct sockaddr *)&datagram.peer, &datagram.peer_size);
        if (size < 0)
            return;
        datagram.size = (size_t)size;
        struct served *served = find(worker, &datagram);
        if (served == NULL)
            continue;
        struct endpoint *endpoint = &served->endpoint;
        served->touched = true;
        if (served->over)
            continue;
        const bool fresh = SSL_get_state(endpoint->ssl) == TLS_ST_BEFORE;
        end_on_error(served, ngtcp2_conn_read_pkt(endpoint->conn, &endpoint->path.path, NULL,
                                                  datagram.bytes, datagram.size, now_ns()));
        /* It may just have signed. Its flight is not to wait for other clients' signatures. */
        if (fresh && SSL_get_state(endpoint->ssl) != TLS_ST_BEFORE)
            return;
    }
}

/* Returns when the connection next needs attention, or 0 if it never will. */
static ngtcp2_tstamp attend(struct served *served)
{
    struct endpoint *endpoint = &served->endpoint;
    if (!served->over && (served->touched || ngtcp2_conn_get_expiry(endpoint->conn) <= now_ns()))
        end_on_error(served, advance(endpoint));
    if (served->touched && served->farewell_size > 0)
        send_datagram(endpoint, served->farewell, served->farewell_size);
    served->touched = false;
    if (served->over)
        return served->forget_at > now_ns() ? served->forget_at : 0;
    return ngtcp2_conn_get_expiry(endpoint->conn);
}

static void *serve_forever(void *argument)
{
    struct worker *worker = argument;
    for (;;) {
        ngtcp2_tstamp soonest = now_ns() + server.timeout_ns;
        for (struct served **link = &worker->connections; *link != NULL;) {
            struct served *served = *link;
            const ngtcp2_tstamp due = attend(served);
            if (due == 0) {
                *link = served->next;
                worker->count--;
                free_endpoint(&served->endpoint);
                free(served);
            } else {
                soonest = due < soonest ? due : soonest;
                link = &served->next;
            }
        }
        await_datagram(worker->fd, soonest);
        take_in(worker);
    }
    return NULL;
}

/* The first socket allows sharing only once it is bound, so that a port in use is still refused. */
static int bind_socket(bool first)
{
    struct addrinfo *address = server.address;
    const int fd = new_udp_socket(address->ai_family);
    if (setsockopt(fd, SOL_SOCKET, SO_REUSEPORT, &(int){!first}, sizeof(int)) != 0 ||
        bind(fd, address->ai_addr, address->ai_addrlen) != 0 ||
        setsockopt(fd, SOL_SOCKET, SO_REUSEPORT, &(int){1}, sizeof(int)) != 0 ||
        getsockname(fd, address->ai_addr, &address->ai_addrlen) != 0)
        die("cannot listen on %s UDP port %s: %s", server.options->address, server.options->port,
            strerror(errno));
    return fd;
}

int transport_serve(SSL_CTX *context, const struct options *options)
{
    server.options = options;
    server.context = context;
    server.address = resolve(options);
    server.timeout_ns = (ngtcp2_duration)(options->timeout_s * NGTCP2_SECONDS);
    page_init(&server.page, options->response_bytes);
    SSL_CTX_set_alpn_select_cb(context, choose_application, NULL);
    (void)new_recipe(options); /* Refuses bad options now, and not at the first client. */
    cpu_set_t cores;
    if (RAND_bytes(server.token_secret, sizeof server.token_secret) != 1 ||
        sched_getaffinity(0, sizeof cores, &cores) != 0)
        die("cannot start the server");

    int fd = -1;
    for (int i = 0; i < CPU_COUNT(&cores); i++) {
        struct worker *worker = allocated(calloc(1, sizeof *worker));
        worker->fd = fd = bind_socket(i == 0);
        start_thread(serve_forever, worker);
    }
    return local_port(fd);
}
