/* Times TCP connects. A refusal is as good an answer as any, so the far end needs no program. */
#include <arpa/inet.h>
#include <err.h>
#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "arguments.h"
#include "clock.h"

static const char USAGE[] =
    "Usage: crosstls-rtt ADDRESS PORT COUNT INTERVAL_MS TIMEOUT_MS\n"
    "Starts COUNT connects, INTERVAL_MS apart, and prints the round-trip time in milliseconds of\n"
    "each one that is accepted or refused within TIMEOUT_MS of the last start.";

enum { MAX_PROBES = 500 };

struct probes {
    struct pollfd sockets[MAX_PROBES];
    int64_t started_ns[MAX_PROBES];
    int started, answered;
};

static void finish(struct probes *probes, int index, int error)
{
    int64_t elapsed_ns = clock_ns(CLOCK_MONOTONIC) - probes->started_ns[index];
    if (error != 0 && error != ECONNREFUSED) {
        errno = error;
        err(EXIT_FAILURE, "cannot connect");
    }
    printf("%.3f\n", (double)elapsed_ns / NS_PER_MS);
    close(probes->sockets[index].fd);
    probes->sockets[index].fd = -1;
    probes->answered++;
}

static void start(struct probes *probes, const struct sockaddr_in *peer)
{
    int index = probes->started++;
    int fd = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
    if (fd < 0)
        err(EXIT_FAILURE, "cannot open a socket");
    probes->sockets[index] = (struct pollfd){.fd = fd, .events = POLLOUT};
    probes->started_ns[index] = clock_ns(CLOCK_MONOTONIC);
    if (connect(fd, (const struct sockaddr *)peer, sizeof *peer) != 0 && errno != EINPROGRESS)
        finish(probes, index, errno);
}

/* Takes answers until `deadline_ns`, or until there are `enough`. */
static void collect(struct probes *probes, int64_t deadline_ns, int enough)
{
    while (probes->answered < enough) {
        int64_t left_ns = deadline_ns - clock_ns(CLOCK_MONOTONIC);
        struct timespec left = timespec_from_ns(left_ns > 0 ? left_ns : 0);
        if (ppoll(probes->sockets, (nfds_t)probes->started, &left, NULL) <= 0)
            return;
        for (int i = 0; i < probes->started; i++) {
            int error;
            if (probes->sockets[i].revents == 0)
                continue;
            if (getsockopt(probes->sockets[i].fd, SOL_SOCKET, SO_ERROR, &error,
                           &(socklen_t){sizeof error}) != 0)
                error = errno;
            finish(probes, i, error);
        }
    }
}

int main(int argc, char **argv)
{
    if (argc != 6)
        errx(EXIT_USAGE, "expected five arguments\n%s", USAGE);
    struct sockaddr_in peer = {.sin_family = AF_INET};
    if (inet_pton(AF_INET, argv[1], &peer.sin_addr) != 1)
        errx(EXIT_USAGE, "ADDRESS takes an IPv4 address, not '%s'", argv[1]);
    peer.sin_port = htons((uint16_t)number_argument("PORT", argv[2], 1, UINT16_MAX));
    int count = (int)number_argument("COUNT", argv[3], 1, MAX_PROBES);
    int64_t interval_ns = (int64_t)(number_argument("INTERVAL_MS", argv[4], 0, 1e6) * NS_PER_MS);
    int64_t timeout_ns = (int64_t)(number_argument("TIMEOUT_MS", argv[5], 0, 1e6) * NS_PER_MS);

    static struct probes probes;
    while (probes.started < count) {
        start(&probes, &peer);
        int64_t wait_ns = probes.started < count ? interval_ns : timeout_ns;
        collect(&probes, clock_ns(CLOCK_MONOTONIC) + wait_ns, count);
    }
    if (probes.answered == 0)
        errx(EXIT_FAILURE, "no answer from %s within %s ms", argv[1], argv[5]);
    return EXIT_SUCCESS;
}
