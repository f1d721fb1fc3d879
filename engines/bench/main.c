#include <getopt.h>
#include <openssl/err.h>
#include <oqs/oqs.h>
#include <stdio.h>
#include <stdlib.h>

#include "bench.h"

struct options given = {.clock = "auto"};
const uint8_t bench_message[MESSAGE_BYTES] = {0};
const char *const operation_names[] = {"keygen", "sign", "verify", "encapsulate", "decapsulate"};

void fail(const char *what, const char *subject)
{
    (void)fprintf(stderr, "cross-bench: %s: %s\n", what, subject);
    ERR_print_errors_fp(stderr);
    exit(EXIT_FAILURE);
}

void *allocate(size_t bytes)
{
    void *memory = calloc(1, bytes);
    if (memory == NULL)
        fail("cannot allocate", "out of memory");
    return memory;
}

/* A stateful set may leave out its family. */
engine_set set_named(const char *name)
{
    static const char *const families[] = {"", "HSS-", "XMSS-", "XMSSMT-"};
    engine_set set;
    const char *why = NULL;
    for (size_t i = 0; i < sizeof families / sizeof *families; i++) {
        char whole[4 * ENGINE_MAX_NAME_BYTES];
        (void)snprintf(whole, sizeof whole, "%s%s", families[i], name);
        if (engine_set_named(&set, whole, i == 0 ? &why : NULL) == ENGINE_OK && set.seed_bytes > 0)
            return set;
    }
    fail(why != NULL ? why : "name one set of this family", name);
}

void describe(const engine_set *set)
{
    printf("{\"clock\":\"%s\",\"backend\":\"%s\",\"backends\":", given.clock,
           engine_backend_at(set, 0));
    for (size_t i = 0; engine_backend_at(set, i) != NULL; i++)
        printf("%c\"%s\"", i == 0 ? '[' : ',', engine_backend_at(set, i));
    printf("],\"liboqs\":\"%s\",\"compiler\":\"%s\"}\n", OQS_version(), COMPILER);
}

int main(int argc, char **argv)
{
    const char *seconds = "1";
    const char **const values[] = {&seconds,          &given.clock,   &given.portable_liboqs,
                                   &given.against,    &given.threads, &given.peers,
                                   &given.best_liboqs};
    static const struct option flags[] = {
        {.name = "seconds", required_argument},         {.name = "clock", required_argument},
        {.name = "portable-liboqs", required_argument}, {.name = "against", required_argument},
        {.name = "threads", required_argument},         {.name = "peers", required_argument},
        {.name = "best-liboqs", required_argument},     {0},
    };
    for (int found, flag = 0; (found = getopt_long(argc, argv, "", flags, &flag)) != -1;) {
        if (found != 0)
            fail("cannot read the options", "`crosstls bench` runs this program");
        *values[flag] = optarg;
    }
    char *end = NULL;
    given.seconds = strtod(seconds, &end);
    if (end == seconds || *end != '\0' || !(given.seconds >= 0))
        fail("--seconds takes a number from 0 up", seconds);
    given.clock = clock_open(given.clock);
    for (const struct mode *mode = modes; optind < argc && mode->name != NULL; mode++) {
        if (strcmp(argv[optind], mode->name) == 0) {
            mode->run(argv + optind + 1);
            return 0;
        }
    }
    fail("name a mode", "`crosstls bench` runs this program");
}
