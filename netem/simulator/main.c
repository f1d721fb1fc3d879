/* Simulates connections packet by packet, for `crosstls predict`. Each line of input is
 *
 *   DRAWS QUIC RETRY UNTIL DELAY_MS JITTER_MS LOSS_PERCENT RATE MTU WINDOW REQUEST REPLY
 *   followed by FLIGHT BYTES MAKE_US TAKE_US for each message.
 *
 * The answer is a line with the 5th, 50th and 95th percentile of the time in milliseconds, and the
 * bytes received. With no DRAWS it is the bytes that the server's flight has to spare. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "arguments.h"
#include "scenario.h"

enum { MAX_DRAWS = 10001, IDEAL_DELAY_MS = 50 };
static const char *const SPACES = " \n";

static double next_number(const char *what, double low, double high)
{
    const char *word = strtok(NULL, SPACES);
    return number_argument(what, word != NULL ? word : "", low, high);
}

static void read_messages(struct scenario *scenario)
{
    int64_t total = 0;
    for (const char *word; (word = strtok(NULL, SPACES)) != NULL; scenario->count++) {
        if (scenario->count == MAX_MESSAGES) {
            (void)fputs("too many messages\n", stderr);
            exit(EXIT_USAGE);
        }
        struct message *message = &scenario->messages[scenario->count];
        message->flight = (enum flight)number_argument("a flight", word, CLIENT_HELLO, TICKET);
        message->bytes = (int64_t)next_number("a message's size", 1, (double)(MAX_BYTES - total));
        message->make_ns = llround(next_number("a CPU time", 0, 1e9) * NS_PER_US);
        message->take_ns = llround(next_number("a CPU time", 0, 1e9) * NS_PER_US);
        total += message->bytes;
    }
}

static struct scenario read_scenario(void)
{
    struct scenario scenario = {0};
    scenario.quic = next_number("QUIC", 0, 1) != 0;
    scenario.retry = next_number("RETRY", 0, 1) != 0;
    scenario.until = (enum milestone)next_number("UNTIL", HANDSHAKE, LAST_BYTE);
    scenario.link.delay_ns = next_number("DELAY_MS", 0, 1e4) * NS_PER_MS;
    scenario.link.jitter_ns = next_number("JITTER_MS", 0, 1e3) * NS_PER_MS;
    scenario.link.loss = next_number("LOSS_PERCENT", 0, scenario.quic ? 0 : 50) / 100;
    scenario.link.rate = next_number("RATE", 0, 1e12);
    scenario.mtu = (int)next_number("MTU", 576, 65535);
    scenario.initial_window = (int)next_number("WINDOW", 1, 1000);
    scenario.request_bytes = (int64_t)next_number("REQUEST", 1, 1024);
    scenario.reply_bytes = (int64_t)next_number("REPLY", 1, MAX_BYTES);
    read_messages(&scenario);
    return scenario;
}

static struct outcome simulate(const struct scenario *scenario, uint64_t seed)
{
    return (scenario->quic ? simulate_quic : simulate_tcp)(scenario, seed);
}

static int by_time(const void *one, const void *other)
{
    const int64_t first = ((const struct outcome *)one)->time_ns;
    const int64_t second = ((const struct outcome *)other)->time_ns;
    return (first > second) - (first < second);
}

/* Every scenario meets the same seeds, so that chance decides as little of a ranking as it can. */
static void print_times(const struct scenario *scenario, int draws)
{
    static struct outcome outcomes[MAX_DRAWS];
    for (int i = 0; i < draws; i++)
        outcomes[i] = simulate(scenario, (uint64_t)(i + 1) * 0xd1342543de82ef95);
    qsort(outcomes, (size_t)draws, sizeof *outcomes, by_time);
    for (int percent = 5; percent < 100; percent += 45) {
        const int64_t time_ns = outcomes[draws * percent / 100].time_ns;
        printf("%.4f ", time_ns == NEVER ? INFINITY : (double)time_ns / NS_PER_MS);
    }
    printf("%lld\n", (long long)outcomes[draws / 2].bytes_received);
}

/* How much the Certificate message can grow before the handshake takes a quarter of a round trip
 * longer, on a link of unlimited rate. Pacing makes some of QUIC's waits that short. */
static void print_spare(struct scenario *scenario)
{
    scenario->instant = true;
    scenario->until = HANDSHAKE;
    scenario->link = (struct impairment){.delay_ns = (double)MILLISECONDS(IDEAL_DELAY_MS)};
    int last = 0;
    while (last + 1 < scenario->count && scenario->messages[last + 1].flight <= SERVER_FLIGHT)
        last++;
    /* CertificateVerify and Finished follow it. */
    int64_t *certificate = &scenario->messages[most(0, last - 2)].bytes;
    const int64_t size = *certificate;
    const int64_t limit_ns = simulate(scenario, 0).time_ns + MILLISECONDS(IDEAL_DELAY_MS) / 2;
    int64_t fits = 0;
    int64_t too_much = NEVER;
    while (too_much - fits > 1 && size + 2 * fits < MAX_BYTES) {
        /* A larger flight can take fewer segments, so the first steps are short. */
        const int64_t more =
            too_much == NEVER ? fits + 256 + (size + fits) / 32 : (fits + too_much) / 2;
        *certificate = size + more;
        *(simulate(scenario, 0).time_ns < limit_ns ? &fits : &too_much) = more;
    }
    printf("%lld\n", (long long)fits);
}

int main(void)
{
    char line[4096];
    while (fgets(line, sizeof line, stdin) != NULL) {
        const char *first = strtok(line, SPACES);
        const int draws = (int)number_argument("DRAWS", first != NULL ? first : "", 0, MAX_DRAWS);
        struct scenario scenario = read_scenario();
        if (draws > 0)
            print_times(&scenario, draws);
        else
            print_spare(&scenario);
    }
    return EXIT_SUCCESS;
}
