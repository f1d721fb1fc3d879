#include <getopt.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "output.h"
#include "probe.h"

enum { USAGE_STATUS = 2, MAX_TIMEOUT_S = 86400 };

static const char USAGE[] =
    "usage: crosstls-probe MODE [OPTION...] [-- OPERAND...]\n"
    "\n"
    "  client     --address A --port P --name HOST --trust PEM [--chain PEM --key PEM]\n"
    "             [--group G] [--compression C] [--resume] [--first-byte] [--clients N]\n"
    "             [--timeout SECONDS]\n"
    "             Each input line \"COUNT SECONDS\" runs a batch that reaches both.\n"
    "  server     --address A --port P --chain PEM --key PEM [--trust PEM] [--group G]\n"
    "             [--compression C] [--resume] [--timeout SECONDS]\n"
    "             Each input line asks for the CPU time so far.\n"
    "  supervise  --address A --port P -- COMMAND...\n"
    "             Runs another server, and answers as `server` does.\n"
    "  time       -- COMMAND...\n"
    "             Times the command, with each input line as its last argument.\n"
    "  inventory  [-- PROVIDER MODULE...]\n"
    "             Lists the providers, groups and signature algorithms, if these load.\n"
    "  describe   -- ALGORITHM...\n"
    "             Gives sizes, and whether libssl can sign a handshake with each.\n";

static const struct {
    const char *name;
    int (*run)(const struct options *);
} MODES[] = {
    {"client", run_client}, {"server", run_server},       {"supervise", run_supervise},
    {"time", run_timer},    {"inventory", run_inventory}, {"describe", run_describe},
};

static const struct option OPTIONS[] = {
    {"address", required_argument, NULL, 'a'},
    {"port", required_argument, NULL, 'p'},
    {"name", required_argument, NULL, 'n'},
    {"trust", required_argument, NULL, 't'},
    {"chain", required_argument, NULL, 'c'},
    {"key", required_argument, NULL, 'k'},
    {"group", required_argument, NULL, 'g'},
    {"compression", required_argument, NULL, 'z'},
    {"resume", no_argument, NULL, 'r'},
    {"first-byte", no_argument, NULL, 'f'},
    {"clients", required_argument, NULL, 'j'},
    {"timeout", required_argument, NULL, 'w'},
    {NULL, 0, NULL, 0},
};

static double parse_number(const char *option, const char *text, double least, double most)
{
    char *end = NULL;
    double value = strtod(text, &end);
    if (end == text || *end != '\0' || !(value >= least && value <= most))
        die("%s takes a number from %g to %g, not \"%s\"", option, least, most, text);
    return value;
}

static bool set_option(struct options *options, int letter, const char *value)
{
    switch (letter) {
    case 'a':
        options->address = value;
        return true;
    case 'p':
        options->port = value;
        return true;
    case 'n':
        options->host_name = value;
        return true;
    case 't':
        options->trust = value;
        return true;
    case 'c':
        options->chain = value;
        return true;
    case 'k':
        options->key = value;
        return true;
    case 'g':
        options->group = value;
        return true;
    case 'z':
        options->compression = value;
        return true;
    case 'r':
        options->resume = true;
        return true;
    case 'f':
        options->first_byte = true;
        return true;
    case 'j':
        options->clients = (int)parse_number("--clients", value, 1, MAX_CLIENTS);
        return true;
    case 'w':
        options->timeout_s = parse_number("--timeout", value, 0.001, MAX_TIMEOUT_S);
        return true;
    default:
        return false;
    }
}

static int usage(void)
{
    (void)fputs(USAGE, stderr);
    return USAGE_STATUS;
}

int main(int argc, char **argv)
{
    struct options options = {
        .address = "127.0.0.1", .port = "0", .compression = "none", .clients = 1, .timeout_s = 60};
    if (argc < 2)
        return usage();
    optind = 2;
    for (int letter; (letter = getopt_long(argc, argv, "+", OPTIONS, NULL)) != -1;)
        if (!set_option(&options, letter, optarg))
            return usage();
    options.operands = argv + optind;

    (void)signal(SIGPIPE, SIG_IGN);
    for (size_t i = 0; i < sizeof MODES / sizeof *MODES; i++) {
        if (strcmp(argv[1], MODES[i].name) == 0) {
            exit_when_unheard();
            return MODES[i].run(&options);
        }
    }
    return usage();
}
