/* Each client is a closed loop: it starts a handshake as soon as its last one is over. The rate is
 * therefore the number of clients over the mean time of one cycle, and needs no wall clock that
 * the ends of a batch would distort. Three rules keep that mean right for a batch of any length:
 *
 * - Whether a cycle counts is decided when it starts, so its own length has no say.
 * - A cycle that counts is followed to its end, however long it straggles.
 * - All clients keep working from well before the first such cycle until the end of the last, so
 *   that each meets the load of a run that never stops. */
#include "batch.h"

#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>

#include "output.h"
#include "watchdog.h"

/* Twice TCP's first time-out. Longer cycles are covered by waiting for one from each client. */
enum { MAX_SETTLING_US = 2000000 };

/* After another cell's turn, the first few handshakes find the caches cold. */
enum { WARMING_US = 10000 };

enum role { COUNTED, LOAD, NONE };

/* What was negotiated rarely changes, so a client keeps it once for each run of equal values. */
struct outcome {
    struct negotiated negotiated;
    struct outcome *earlier;
};

struct cycle {
    long long cycle_us;
    struct measurement measured;
    const struct outcome *outcome;
};

/* Nothing is printed until the batch ends, so that neither printing nor reading takes its CPU. */
struct client {
    struct cycle *cycles;
    size_t count, capacity;
    struct outcome *outcome;
    struct peer_keys *keys; /* Of its first handshake. */
    long long next_start_us;
};

struct batch {
    long wanted;
    long long wanted_us;
    long long settled_us, deadline_us;
    long made, counted, unfinished, failures;
    long long cycles_us; /* Of those that are counted. */
    const char *failure;
};

static struct {
    const struct target *target;
    int count;
    struct signers signers;
    double cycles, sum_us, sum_of_squares; /* Of all cycles so far. */
    pthread_barrier_t barrier;             /* At the start of a batch, and at its end. */
    pthread_mutex_t lock;                  /* For `batch`. */
    struct batch batch;
    struct client each[MAX_CLIENTS];
} all = {.lock = PTHREAD_MUTEX_INITIALIZER};

static enum role choose_role(long long now_us)
{
    struct batch *batch = &all.batch;
    if (batch->counted == 0) {
        if (now_us < batch->settled_us || (all.count > 1 && batch->made < all.count))
            return LOAD;
        batch->deadline_us = now_us + batch->wanted_us;
    }
    if (batch->counted < batch->wanted || now_us < batch->deadline_us) {
        batch->counted++;
        batch->unfinished++;
        return COUNTED;
    }
    return all.count > 1 && batch->unfinished > 0 ? LOAD : NONE;
}

/* Ends a client's cycle in the role `last`, which is NONE at first, and gives it the next. */
static enum role next_role(enum role last)
{
    pthread_mutex_lock(&all.lock);
    all.batch.made += last != NONE;
    all.batch.unfinished -= last == COUNTED;
    const enum role role = choose_role(clock_us(CLOCK_MONOTONIC));
    pthread_mutex_unlock(&all.lock);
    return role;
}

static struct cycle *keep(struct client *client, const struct handshake *handshake)
{
    if (client->count == client->capacity) {
        client->capacity = 2 * client->capacity + 64;
        client->cycles =
            allocated(reallocarray(client->cycles, client->capacity, sizeof(struct cycle)));
    }
    if (client->outcome == NULL ||
        !same_negotiated(&client->outcome->negotiated, &handshake->negotiated)) {
        struct outcome *outcome = allocated(malloc(sizeof *outcome));
        *outcome = (struct outcome){handshake->negotiated, client->outcome};
        client->outcome = outcome;
    }
    if (client->keys == NULL && handshake->measured.broken == NULL)
        client->keys = keep_peer_keys(handshake->connection.ssl);
    struct cycle *cycle = &client->cycles[client->count++];
    *cycle = (struct cycle){.measured = handshake->measured, .outcome = client->outcome};
    return cycle;
}

/* Waits until the interval since the client's last start is over, and returns the time. */
static long long pace(struct client *client, double interval_s)
{
    const struct timespec due = {client->next_start_us / 1000000,
                                 client->next_start_us % 1000000 * 1000};
    while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL) == EINTR)
        continue;
    const long long now_us = clock_us(CLOCK_MONOTONIC);
    client->next_start_us = now_us + (long long)(interval_s * 1e6);
    return now_us;
}

static void run_cycles(struct client *client)
{
    const double interval_s = all.target->options->interval_s;
    long long start_us = clock_us(CLOCK_MONOTONIC);
    for (enum role role = next_role(NONE); role != NONE; role = next_role(role)) {
        if (interval_s > 0)
            start_us = pace(client, interval_s);
        struct handshake handshake;
        make_handshake(all.target, &handshake, NULL);
        const long long alone_us =
            clock_us(CLOCK_MONOTONIC) - handshake.started_us - handshake.bookkeeping_us;
        struct cycle *cycle = role == COUNTED ? keep(client, &handshake) : NULL;
        transport_close(&handshake.connection);
        const long long end_us = clock_us(CLOCK_MONOTONIC);
        /* A lone client's cycle leaves out what the probe does between connections. Clients that
         * share the cores also queue for them there, and that wait is what limits their rate. */
        if (cycle != NULL)
            cycle->cycle_us = all.count == 1 ? alone_us : end_us - start_us;
        start_us = end_us;
    }
}

static void *work(void *argument)
{
    struct client *client = argument;
    watch_this_thread();
    for (;;) {
        pthread_barrier_wait(&all.barrier);
        run_cycles(client);
        pthread_barrier_wait(&all.barrier);
    }
    return NULL;
}

void start_clients(const struct target *target)
{
    all.target = target;
    all.count = target->options->clients;
    find_signer(&all.signers, target->context, target->options);
    if (pthread_barrier_init(&all.barrier, NULL, (unsigned)all.count + 1) != 0)
        die("out of memory");
    for (int i = 0; i < all.count; i++)
        start_thread(work, &all.each[i]);
}

/* Clients that start together are not yet spread out as in a long run, where some always sit in a
 * time-out. That takes about as long as the cycle that a client is found in at a random moment. */
static long long settling_us(void)
{
    /* A lone client that mostly waits, for a long link or for its interval, is always cold. */
    if (all.count == 1) {
        const bool busy = all.target->options->interval_s == 0;
        return busy && all.sum_us < all.cycles * WARMING_US ? WARMING_US : 0;
    }
    const double found_us = all.sum_us > 0 ? all.sum_of_squares / all.sum_us : 0;
    return 2 * found_us < MAX_SETTLING_US ? (long long)(2 * found_us) : MAX_SETTLING_US;
}

/* A broken connection gets no line, but the time that it took counts against the rate. */
static void put_cycles(struct client *client)
{
    for (const struct cycle *cycle = client->cycles; client->count > 0; client->count--, cycle++) {
        all.batch.cycles_us += cycle->cycle_us;
        all.cycles++;
        all.sum_us += (double)cycle->cycle_us;
        all.sum_of_squares += (double)cycle->cycle_us * (double)cycle->cycle_us;
        if (cycle->measured.broken != NULL) {
            all.batch.failures++;
            all.batch.failure = cycle->measured.broken;
            continue;
        }
        put_measurement(&cycle->measured);
        put_number("cycle_us", cycle->cycle_us);
        put_negotiated(&cycle->outcome->negotiated);
        hold_line();
    }
    while (client->outcome != NULL) {
        struct outcome *earlier = client->outcome->earlier;
        free(client->outcome);
        client->outcome = earlier;
    }
    find_verifiers(&all.signers, client->keys, all.target->options);
}

void run_batch(long count, double seconds)
{
    const long long cpu_before_us = clock_us(CLOCK_PROCESS_CPUTIME_ID);
    const long long started_us = clock_us(CLOCK_MONOTONIC);
    all.batch = (struct batch){.wanted = count,
                               .wanted_us = (long long)(seconds * 1e6),
                               .settled_us = started_us + settling_us()};
    pthread_barrier_wait(&all.barrier);
    pthread_barrier_wait(&all.barrier);
    const long long elapsed_us = clock_us(CLOCK_MONOTONIC) - started_us;
    const double cpu_us = (double)(clock_us(CLOCK_PROCESS_CPUTIME_ID) - cpu_before_us);

    set_heartbeat(false);
    for (int i = 0; i < all.count; i++)
        put_cycles(&all.each[i]);
    put_number("wall_us", all.batch.cycles_us / all.count);
    put_number("cpu_us", llround(cpu_us * (double)all.batch.counted / (double)all.batch.made));
    put_number("elapsed_us", elapsed_us);
    put_number("made", all.batch.made);
    put_number("failures", all.batch.failures);
    put_text("failure", all.batch.failure);
    put_signers(&all.signers);
    end_line();
}
