#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "output.h"
#include "probe.h"

enum { USAGE_STATUS = 2 };

static const char USAGE[] =
    "usage: crosstls-probe MODE [OPTION...] [-- OPERAND...]\n"
    "\n"
    "  client     --address A --port P --name HOST --trust PEM [--chain PEM --key PEM] [TLS]\n"
    "             [--ocsp] [--first-byte | --last-byte] [--path PAGE] [--clients N]\n"
    "             [--interval SECONDS] [--heartbeat SECONDS] [--timeout SECONDS]\n"
    "             Each input line \"COUNT SECONDS\" runs a batch that reaches both. \"trace\"\n"
    "             lists one handshake's messages, and \"capture\" adds its packets and keys.\n"
    "             With --ordinary it asks, trusts and gives up as clients on the web do. Then\n"
    "             \"survey\" tells what a server sends, and \"resume\" tries its ticket.\n"
    "  server     --address A --port P --chain PEM --key PEM [--trust PEM] [TLS] [--staple DER]\n"
    "             [--response BYTES] [--timeout SECONDS]\n"
    "             Each input line asks for the CPU time so far.\n"
    "  flights    SERVER'S OPTIONS -- CLIENT'S OPTIONS\n"
    "             Each input line traces both sides of a handshake in memory, in CPU time.\n"
    "  supervise  --address A --port P -- COMMAND...\n"
    "             Runs another server, and answers as `server` does.\n"
    "  time       -- COMMAND...\n"
    "             Times the command, with each input line as its last argument.\n"
    "  inventory  [-- PROVIDER MODULE...]\n"
    "             Lists the providers, groups and signature algorithms, if these load.\n"
    "  describe   -- ALGORITHM...\n"
    "             Gives sizes, and whether libssl can sign a handshake with each.\n"
    "\n"
    "TLS is [--group LIST] [--signatures LIST] [--compression C] [--certificates PROFILE]\n"
    "[--resume] [--properties QUERY] [--providers NAMES]. In crosstls-probe-quic, client and "
    "server speak QUIC. Both\n"
    "take --congestion-control NAME, and the server takes --retry.\n";

static const struct {
    const char *name;
    int (*run)(const struct options *);
} MODES[] = {
    {"client", run_client},   {"server", run_server},       {"supervise", run_supervise},
    {"time", run_timer},      {"inventory", run_inventory}, {"describe", run_describe},
    {"flights", run_flights},
};

static int usage(void)
{
    (void)fputs(USAGE, stderr);
    return USAGE_STATUS;
}

/* Ends the process, even in the middle of a batch, once nobody reads its output. */
static void *exit_when_unheard(void *unused)
{
    (void)unused;
    /* With no events asked for, poll reports only a closed or failed descriptor. */
    struct pollfd output = {.fd = STDOUT_FILENO};
    while (poll(&output, 1, -1) < 0 && errno == EINTR)
        continue;
    _exit(EXIT_SUCCESS);
}

int main(int argc, char **argv)
{
    struct options options;
    if (argc < 2 || !parse_options(argv + 1, &options))
        return usage();

    (void)signal(SIGPIPE, SIG_IGN);
    for (size_t i = 0; i < sizeof MODES / sizeof *MODES; i++) {
        if (strcmp(argv[1], MODES[i].name) == 0) {
            start_thread(exit_when_unheard, NULL);
            return MODES[i].run(&options);
        }
    }
    return usage();
}
