/* accelerated-handshakes: what `accelerate` saves, with the chain in the current folder.
 *
 *   accelerated-handshakes STOCK.cnf OURS.cnf   each side's CPU time for a handshake in memory
 *   accelerated-handshakes PID PORT PID PORT    that of two servers on loopback, stock's first
 *
 * The two take short turns, and the ratio is the median of the turns' ratios. */
#include <arpa/inet.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { STOCK, OURS, SIDES };
enum { TURNS = 31, HANDSHAKES = 32, CLIENTS = 4, MAX_FLIGHTS = 10 };

static void require(int condition, const char *what)
{
    if (condition)
        return;
    (void)fprintf(stderr, "cannot %s\n", what);
    ERR_print_errors_fp(stderr);
    _Exit(EXIT_FAILURE);
}

static double microseconds(clockid_t clock)
{
    struct timespec now;

    require(clock_gettime(clock, &now) == 0, "read a CPU clock");
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static SSL_CTX *new_context(const char *configuration, int serves)
{
    OSSL_LIB_CTX *library = OSSL_LIB_CTX_new();

    require(OSSL_LIB_CTX_load_config(library, configuration), "load a configuration");

    SSL_CTX *context = SSL_CTX_new_ex(library, NULL, TLS_method());
    require(context != NULL && SSL_CTX_set1_groups_list(context, "X25519MLKEM768") &&
                (serves ? SSL_CTX_use_certificate_chain_file(context, "chain.pem") &&
                              SSL_CTX_use_PrivateKey_file(context, "server.key", SSL_FILETYPE_PEM)
                        : SSL_CTX_load_verify_file(context, "root.pem")),
            "load the chain");
    SSL_CTX_set_verify(context, serves ? SSL_VERIFY_NONE : SSL_VERIFY_PEER, NULL);
    return context;
}

struct end {
    SSL_CTX *context;
    SSL *connection;
    double spent;
};

/* Charges `end` with the time since the last call. */
static void charge(struct end *end)
{
    static double last;
    double now = microseconds(CLOCK_THREAD_CPUTIME_ID);

    if (end != NULL)
        end->spent += now - last;
    last = now;
}

static void handshake_in_memory(struct end *server, struct end *client)
{
    BIO *near = NULL;
    BIO *far = NULL;

    require(BIO_new_bio_pair(&near, 1 << 16, &far, 1 << 16), "join the two");
    charge(NULL);
    client->connection = SSL_new(client->context);
    SSL_set_bio(client->connection, near, near);
    charge(client);
    server->connection = SSL_new(server->context);
    SSL_set_bio(server->connection, far, far);
    charge(server);
    for (int flight = 0; !SSL_is_init_finished(server->connection); flight++) {
        require(flight < MAX_FLIGHTS, "finish a handshake");
        (void)SSL_connect(client->connection);
        charge(client);
        (void)SSL_accept(server->connection);
        charge(server);
    }
    SSL_free(server->connection);
    charge(server);
    SSL_free(client->connection);
    charge(client);
}

static int ascending(const void *one, const void *other)
{
    return (*(const double *)one > *(const double *)other) -
           (*(const double *)one < *(const double *)other);
}

static void report(const char *who, double spent[SIDES][TURNS])
{
    double ratios[TURNS];

    for (size_t turn = 0; turn < TURNS; turn++)
        ratios[turn] = spent[STOCK][turn] / spent[OURS][turn];
    qsort(ratios, TURNS, sizeof *ratios, ascending);
    qsort(spent[STOCK], TURNS, sizeof *ratios, ascending);
    qsort(spent[OURS], TURNS, sizeof *ratios, ascending);
    printf("  %-7s%6.0f us -> %4.0f us  %5.2f times (quartiles %.2f to %.2f)\n", who,
           spent[STOCK][TURNS / 2], spent[OURS][TURNS / 2], ratios[TURNS / 2], ratios[TURNS / 4],
           ratios[TURNS - 1 - TURNS / 4]);
}

static void in_memory(char **configurations)
{
    static double by_server[SIDES][TURNS], by_client[SIDES][TURNS];
    struct end servers[SIDES];
    struct end clients[SIDES];

    for (size_t side = 0; side < SIDES; side++) {
        servers[side] = (struct end){.context = new_context(configurations[side], 1)};
        clients[side] = (struct end){.context = new_context(configurations[side], 0)};
        handshake_in_memory(&servers[side], &clients[side]);
    }
    for (size_t turn = 0; turn < TURNS; turn++) {
        for (size_t side = 0; side < SIDES; side++) {
            servers[side].spent = clients[side].spent = 0;
            for (size_t count = 0; count < HANDSHAKES; count++)
                handshake_in_memory(&servers[side], &clients[side]);
            by_server[side][turn] = servers[side].spent / HANDSHAKES;
            by_client[side][turn] = clients[side].spent / HANDSHAKES;
        }
    }
    report("server", by_server);
    report("client", by_client);
}

static void handshake_with(SSL_CTX *context, const char *port)
{
    const struct sockaddr_in address = {.sin_family = AF_INET,
                                        .sin_port = htons((uint16_t)strtoul(port, NULL, 10)),
                                        .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int descriptor = socket(AF_INET, SOCK_STREAM, 0);
    SSL *connection = SSL_new(context);
    char rest[1024];

    require(descriptor >= 0 &&
                connect(descriptor, (const struct sockaddr *)&address, sizeof address) == 0 &&
                BIO_set_tcp_ndelay(descriptor, 1) && SSL_set_fd(connection, descriptor) &&
                SSL_connect(connection) > 0 && SSL_shutdown(connection) >= 0,
            "finish a handshake");
    while (read(descriptor, rest, sizeof rest) > 0)
        continue; /* until the server has done all of its work */
    SSL_free(connection);
    (void)close(descriptor);
}

static double under_load(SSL_CTX *context, const char *process, const char *port)
{
    clockid_t clock = 0;
    int status = 0;

    require(clock_getcpuclockid((pid_t)strtol(process, NULL, 10), &clock) == 0, "find a server");

    double before = microseconds(clock);
    for (size_t client = 0; client < CLIENTS; client++) {
        pid_t child = fork();

        require(child >= 0, "start a client");
        for (size_t count = 0; child == 0 && count < HANDSHAKES; count++)
            handshake_with(context, port);
        if (child == 0)
            _Exit(EXIT_SUCCESS);
    }
    while (wait(&status) > 0)
        require(status == 0, "run a client");
    return (microseconds(clock) - before) / (CLIENTS * HANDSHAKES);
}

static void on_loopback(char **servers)
{
    static double spent[SIDES][TURNS];
    SSL_CTX *context = new_context("/dev/null", 0);

    for (size_t side = 0; side < SIDES; side++)
        handshake_with(context, servers[2 * side + 1]);
    for (size_t turn = 0; turn < TURNS; turn++)
        for (size_t side = 0; side < SIDES; side++)
            spent[side][turn] = under_load(context, servers[2 * side], servers[2 * side + 1]);
    report("server", spent);
}

int main(int argc, char **argv)
{
    require(argc == 1 + SIDES || argc == 1 + 2 * SIDES, "run without two files, or two servers");
    printf("%s\n", OpenSSL_version(OPENSSL_VERSION));
    (argc == 1 + SIDES ? in_memory : on_loopback)(argv + 1);
    return EXIT_SUCCESS;
}
