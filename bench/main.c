#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"

static _Noreturn void usage(void)
{
    (void)fputs("Usage: cross-bench [OPTION...] sets [SET...] | kernels | schemes NAME...\n"
                "Prints interleaved samples as JSON lines; `crosstls bench` makes tables of them.\n"
                "  --seconds S             for each contest (default 1)\n"
                "  --clock NAME            auto, cycles, cpu-time or time\n"
                "  --portable-liboqs FILE  a second liboqs.so to time\n"
                "  --against FILE          another build's cross.so to time\n"
                "  --threads N             also compare N threads with one, in the provider\n",
                stderr);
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
    if (optind == argc)
        usage();
    const char *mode = argv[optind];
    char *const *names = argv + optind + 1;
    const size_t count = (size_t)(argc - optind - 1);

    printf("{\"clock\":\"%s\",", clock_open(clock));
    describe_engines();
    printf(",\"compiler\":\"%s\"}\n", COMPILER);
    if (strcmp(mode, "sets") == 0)
        bench_sets(names, count, &given);
    else if (strcmp(mode, "kernels") == 0 && count == 0)
        bench_kernels(&given);
    else if (strcmp(mode, "schemes") == 0 && count > 0)
        bench_schemes(names, count, &given);
    else
        usage();
    return 0;
}
