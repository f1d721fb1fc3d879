#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"

static _Noreturn void usage(void)
{
    (void)fputs("Usage: cross-bench [OPTION...] sets [SET...] | kernels | schemes NAME...\n"
                "Prints interleaved samples as JSON lines; `make bench` turns them into tables.\n"
                "  --seconds S             for each contest (default 1)\n"
                "  --clock NAME            auto, cycles, cpu-time or time\n"
                "  --portable-liboqs FILE  a second liboqs.so to time\n",
                stderr);
    exit(2);
}

static void bench_sets(char *const names[], size_t count, const char *library, double seconds)
{
    for (size_t i = 0; i < count; i++) {
        if (cross_set_by_name(names[i]) == NULL)
            fail("no such parameter set", names[i]);
    }
    for (size_t i = 0; i < (count ? count : CROSS_SET_COUNT); i++)
        bench_set(count ? cross_set_by_name(names[i]) : cross_set_at(i), library, seconds);
}

int main(int argc, char **argv)
{
    static const struct option options[] = {
        {"seconds", required_argument, NULL, 's'},
        {"clock", required_argument, NULL, 'c'},
        {"portable-liboqs", required_argument, NULL, 'p'},
        {0},
    };
    double seconds = 1;
    const char *clock = "auto";
    const char *library = NULL;
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        char *end = NULL;
        if (option == 's')
            seconds = strtod(optarg, &end);
        else if (option == 'c')
            clock = optarg;
        else if (option == 'p')
            library = optarg;
        else
            usage();
        if (end != NULL && (end == optarg || *end != '\0' || !(seconds >= 0)))
            fail("--seconds takes a number from 0 up", optarg);
    }
    if (optind == argc)
        usage();
    const char *mode = argv[optind];
    char *const *names = argv + optind + 1;
    const size_t count = (size_t)(argc - optind - 1);

    printf("{\"clock\":\"%s\",\"backend\":\"%s\",\"liboqs\":\"%s\",\"compiler\":\"%s\"}\n",
           clock_open(clock), cross_backend_at(0), liboqs_version(), COMPILER);
    if (strcmp(mode, "sets") == 0)
        bench_sets(names, count, library, seconds);
    else if (strcmp(mode, "kernels") == 0 && count == 0)
        bench_kernels(seconds);
    else if (strcmp(mode, "schemes") == 0 && count > 0)
        bench_schemes(names, count, seconds);
    else
        usage();
    return 0;
}
