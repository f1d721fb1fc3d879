#include <getopt.h>
#include <oqs/oqs.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"
#include "cross.h"
#include "slhdsa.h"
#include "stateful.h"

typedef struct mode {
    const char *name;
    void (*run)(char *const names[], size_t count, const options *given);
    const char *(*backend_at)(size_t index);
} mode;

static const mode modes[] = {
    {"sets", bench_sets, cross_backend_at},
    {"kernels", bench_kernels, cross_backend_at},
    {"schemes", bench_schemes, cross_backend_at},
    {"slhdsa", bench_slhdsa, slhdsa_backend_at},
    {"stateful", bench_stateful, stateful_backend_at},
    {"k2sn", bench_k2sn, k2sn_backend_at},
};

static void describe(const mode *chosen, const char *clock)
{
    printf("{\"clock\":\"%s\",\"backend\":\"%s\",\"backends\":", clock, chosen->backend_at(0));
    for (size_t i = 0; chosen->backend_at(i) != NULL; i++)
        printf("%c\"%s\"", i == 0 ? '[' : ',', chosen->backend_at(i));
    printf("],\"liboqs\":\"%s\",\"compiler\":\"%s\"}\n", OQS_version(), COMPILER);
}

static _Noreturn void usage(void)
{
    (void)fputs("Usage: cross-bench [OPTION...] MODE [NAME...]\n"
                "Prints interleaved samples as JSON lines; `crosstls bench` makes tables of them.\n"
                "  --seconds S             for each contest (default 1)\n"
                "  --clock NAME            auto, cycles, cpu-time or time\n"
                "  --portable-liboqs FILE  a second liboqs.so to time\n"
                "  --against FILE          another build's cross.so to time\n"
                "  --threads N             also compare N threads with one, in the provider\n"
                "Modes:",
                stderr);
    for (size_t i = 0; i < sizeof modes / sizeof *modes; i++)
        (void)fprintf(stderr, " %s", modes[i].name);
    (void)fputc('\n', stderr);
    exit(2);
}

int main(int argc, char **argv)
{
    static const struct option flags[] = {
        {"seconds", required_argument, NULL, 's'},
        {"clock", required_argument, NULL, 'c'},
        {"portable-liboqs", required_argument, NULL, 'p'},
        {"against", required_argument, NULL, 'a'},
        {"threads", required_argument, NULL, 't'},
        {0},
    };
    options given = {.seconds = 1};
    const char *clock = "auto";
    for (int option; (option = getopt_long(argc, argv, "", flags, NULL)) != -1;) {
        char *end = NULL;
        if (option == 's')
            given.seconds = strtod(optarg, &end);
        else if (option == 'c')
            clock = optarg;
        else if (option == 'p')
            given.portable_liboqs = optarg;
        else if (option == 'a')
            given.against = optarg;
        else if (option == 't')
            given.threads = optarg;
        else
            usage();
        if (end != NULL && (end == optarg || *end != '\0' || !(given.seconds >= 0)))
            fail("--seconds takes a number from 0 up", optarg);
    }
    for (size_t i = 0; optind < argc && i < sizeof modes / sizeof *modes; i++) {
        if (strcmp(argv[optind], modes[i].name) == 0) {
            describe(&modes[i], clock_open(clock));
            modes[i].run(argv + optind + 1, (size_t)(argc - optind - 1), &given);
            return 0;
        }
    }
    usage();
}
