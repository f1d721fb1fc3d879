/* Simulates connections packet by packet, for `crosstls predict`. Each line of input is
 *
 *   DRAWS QUIC RETRY UNTIL DELAY_MS JITTER_MS LOSS_PERCENT RATE MTU WINDOW REQUEST REPLY
 *   followed by FLIGHT BYTES MAKE_US TAKE_US WRITES for each message, and each write's size.
 *
 * The answer is a line with the most bytes that a client received, the bytes of a QUIC client's
 * hello, and each connection's time in milliseconds. */
#include <err.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "arguments.h"
#include "scenario.h"

enum { MAX_DRAWS = 10001 };
static const char *const SPACES = " \n";

static double next_number(const char *what, double low, double high)
{
    const char *word = strtok(NULL, SPACES);
    return number_argument(what, word != NULL ? word : "", low, high);
}

static void read_messages(struct scenario *scenario)
{
    int64_t total = 0;
    int writes = 0;
    for (const char *word; (word = strtok(NULL, SPACES)) != NULL; scenario->count++) {
        if (scenario->count == MAX_MESSAGES)
            errx(EXIT_USAGE, "too many messages");
        struct message *message = &scenario->messages[scenario->count];
        message->flight = (enum flight)number_argument("a flight", word, CLIENT_HELLO, TICKET);
        message->bytes = (int64_t)next_number("a message's size", 1, (double)(MAX_BYTES - total));
        message->make_ns = llround(next_number("a CPU time", 0, 1e9) * NS_PER_US);
        message->take_ns = llround(next_number("a CPU time", 0, 1e9) * NS_PER_US);
        message->first_write = writes;
        message->writes = (int)next_number("WRITES", 0, MAX_WRITES - writes);
        while (writes < message->first_write + message->writes)
            scenario->writes[writes++] = (int64_t)next_number("a write's size", 1, MAX_BYTES);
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

/* Every scenario meets the same seeds, so that chance decides as little of a ranking as it can. */
static void print_outcomes(const struct scenario *scenario, int draws)
{
    static struct outcome outcomes[MAX_DRAWS];
    int64_t received = 0;
    for (int i = 0; i < draws; i++) {
        const uint64_t seed = (uint64_t)(i + 1) * 0xd1342543de82ef95;
        outcomes[i] = (scenario->quic ? simulate_quic : simulate_tcp)(scenario, seed);
        received = most(received, outcomes[i].bytes_received);
    }
    printf("%lld %lld", (long long)received, (long long)outcomes[0].hello_bytes);
    for (int i = 0; i < draws; i++) {
        const int64_t time_ns = outcomes[i].time_ns;
        printf(" %.4f", time_ns == NEVER ? INFINITY : (double)time_ns / NS_PER_MS);
    }
    putchar('\n');
}

int main(void)
{
    char *line = NULL;
    for (size_t room = 0; getline(&line, &room, stdin) > 0;) {
        const char *first = strtok(line, SPACES);
        const int draws = (int)number_argument("DRAWS", first != NULL ? first : "", 1, MAX_DRAWS);
        const struct scenario scenario = read_scenario();
        print_outcomes(&scenario, draws);
    }
    free(line);
    return EXIT_SUCCESS;
}
