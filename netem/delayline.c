/* Stands in for netem: carries frames between two devices, late, and not always all of them. */
#include <err.h>
#include <errno.h>
#include <getopt.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "arguments.h"
#include "clock.h"
#include "impairment.h"
#include "port.h"
#include "tally.h"

static const char USAGE[] =
    "Usage: crosstls-delayline [OPTION]... DEVICE DEVICE\n"
    "Carries Ethernet frames between two devices. Prints \"ready\", and runs until it is killed.\n"
    "Each option applies to each direction.\n\n"
    "  --delay MS       --jitter MS (a standard deviation)\n"
    "  --loss PERCENT   --rate BITS_PER_SECOND (0 is unlimited)\n"
    "  --seed N         for jitter and loss\n\n"
    "Each line of input is answered with a line of JSON, which counts the frames carried, lost as\n"
    "asked, and dropped for want of room since the last, and tells how late they left.";

enum {
    QUEUE_LIMIT = 100000, /* Frames; shape.sh gives netem the same. */
    BURST = 64,           /* Frames read before the due ones get their turn. */
};

struct direction {
    struct port *from, *to;
    struct impairment path;
    struct frame *first, *last; /* In order of departure, which is each one's time_ns. */
    size_t queued;
};

static void admit(struct direction *way, struct tally *tally)
{
    for (int i = 0; i < BURST; i++) {
        struct frame *frame = port_receive(way->from);
        if (frame == NULL)
            return;
        bool lost = impairment_drops(&way->path);
        if (lost || way->queued == QUEUE_LIMIT) {
            tally->lost += lost;
            tally->dropped += !lost;
            free(frame);
            continue;
        }
        frame->time_ns = impairment_departure(&way->path, frame->time_ns, frame->wire_bytes);
        if (way->first == NULL)
            way->first = frame;
        else
            way->last->next = frame;
        way->last = frame;
        way->queued++;
    }
}

/* Sends what is due, and returns when the next frame will be, or INT64_MAX. */
static int64_t release(struct direction *way, struct tally *tally)
{
    int64_t now = clock_ns(CLOCK_MONOTONIC);
    while (way->first != NULL && way->first->time_ns <= now) {
        struct frame *frame = way->first;
        way->first = frame->next;
        way->queued--;
        tally_departure(tally, frame->time_ns, clock_ns(CLOCK_MONOTONIC));
        port_send(way->to, frame);
        free(frame);
    }
    return way->first != NULL ? way->first->time_ns : INT64_MAX;
}

/* Returns whether there is input. A timerfd has no slack, where a poll timeout overshoots by a
 * thousandth of its length. */
static bool wait_until(int64_t due_ns, int timer, const struct port ports[2], int input)
{
    struct itimerspec alarm = {0};
    if (due_ns != INT64_MAX)
        alarm.it_value = timespec_from_ns(due_ns);
    if (timerfd_settime(timer, TFD_TIMER_ABSTIME, &alarm, NULL) != 0)
        err(EXIT_FAILURE, "cannot set the timer");

    struct pollfd events[] = {{.fd = ports[0].ring.socket, .events = POLLIN},
                              {.fd = ports[1].ring.socket, .events = POLLIN},
                              {.fd = timer, .events = POLLIN},
                              {.fd = input, .events = POLLIN}};
    if (poll(events, 4, -1) < 0 && errno != EINTR)
        err(EXIT_FAILURE, "cannot wait for frames");
    for (int i = 0; i < 2; i++)
        if (events[i].revents & POLLERR)
            errx(EXIT_FAILURE, "%s is down", ports[i].device);
    return events[3].revents != 0;
}

/* Returns false at the end of the input. */
static bool answer(struct tally *tally, const struct port ports[2])
{
    char requests[64];
    ssize_t size = read(STDIN_FILENO, requests, sizeof requests);
    for (ssize_t i = 0; i < size; i++) {
        if (requests[i] != '\n')
            continue;
        tally->dropped += port_overflow(&ports[0]) + port_overflow(&ports[1]);
        tally_report(tally);
    }
    return size > 0;
}

static struct impairment parse_options(int argc, char **argv)
{
    enum { DELAY, JITTER, LOSS, RATE, SEED, NUMBERS };
    static const char *const NAMES[] = {"--delay", "--jitter", "--loss", "--rate", "--seed"};
    static const double MOST[] = {1e4, 1e3, 100, 1e12, UINT32_MAX};
    struct option known[NUMBERS + 2] = {[NUMBERS] = {"help", no_argument, NULL, 'h'}};
    double given[NUMBERS] = {0};
    for (int i = 0; i < NUMBERS; i++)
        known[i] = (struct option){NAMES[i] + 2, required_argument, NULL, i};
    for (int option; (option = getopt_long(argc, argv, "h", known, NULL)) != -1;) {
        if (option >= NUMBERS)
            exit(option == 'h' ? puts(USAGE) < 0 : EXIT_USAGE);
        given[option] = number_argument(NAMES[option], optarg, 0, MOST[option]);
    }
    if (argc - optind != 2)
        errx(EXIT_USAGE, "give two devices; see --help");
    return (struct impairment){.delay_ns = given[DELAY] * NS_PER_MS,
                               .jitter_ns = given[JITTER] * NS_PER_MS,
                               .loss = given[LOSS] / 100,
                               .rate = floor(given[RATE]),
                               .random = (uint64_t)given[SEED]};
}

int main(int argc, char **argv)
{
    struct impairment path = parse_options(argc, argv);
    struct port ports[2];
    port_open(&ports[0], argv[optind]);
    port_open(&ports[1], argv[optind + 1]);
    struct direction ways[2] = {{.from = &ports[0], .to = &ports[1], .path = path},
                                {.from = &ports[1], .to = &ports[0], .path = path}};
    ways[1].path.random = ~path.random;

    int timer = timerfd_create(CLOCK_MONOTONIC, 0);
    if (timer < 0 || puts("ready") < 0 || fflush(stdout) != 0)
        err(EXIT_FAILURE, "cannot start");
    /* In the background of a terminal, a read then fails instead of stopping the process. */
    (void)signal(SIGTTIN, SIG_IGN);
    struct tally tally = {0};
    for (int input = STDIN_FILENO;;) {
        int64_t next_ns = INT64_MAX;
        for (int i = 0; i < 2; i++) {
            admit(&ways[i], &tally);
            /* Unreported, loss that nobody asked for would pass for a property of the link. */
            if (!tally.watched && (ports[i].overflowed || tally.dropped > 0))
                errx(EXIT_FAILURE, "lost frames on %s: they came too fast", ports[i].device);
            int64_t due_ns = release(&ways[i], &tally);
            next_ns = due_ns < next_ns ? due_ns : next_ns;
        }
        if (wait_until(next_ns, timer, ports, input) && !answer(&tally, ports))
            input = -1;
    }
}
