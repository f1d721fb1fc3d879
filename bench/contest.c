#include <stdio.h>
#include <stdlib.h>

#include "bench.h"

enum { MIN_PASSES = 5, MAX_PASSES = 1001 };

static double take_turn(const contestant *who)
{
    const unsigned repeats = who->repeats ? who->repeats : 1;
    const unsigned messages = who->messages ? who->messages : 1;
    uint64_t (*const now)(void) = who->threaded ? wall_nanoseconds : clock_read;
    if (who->backend != NULL)
        select_backend(who->backend);
    bool succeeded = who->before == NULL || who->before(who->context);
    const uint64_t start = now();
    for (unsigned i = 0; i < repeats; i++)
        succeeded &= who->run(who->context);
    const uint64_t elapsed = now() - start;
    if (!succeeded || (who->after != NULL && !who->after(who->context)))
        fail("a timed call failed", who->name);
    return (double)elapsed / repeats / messages;
}

/* A new order for each pass, so that nobody always inherits the same neighbour's caches. */
static void shuffle(size_t *order, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const size_t other = (size_t)random() % (i + 1);
        order[i] = order[other];
        order[other] = i;
    }
}

void print_samples(const char *subject, const char *task, const char *who, const double *samples,
                   size_t count)
{
    printf("{\"subject\":\"%s\",\"operation\":\"%s\",\"implementation\":\"%s\",\"samples\":",
           subject, task, who);
    for (size_t i = 0; i < count; i++)
        printf("%c%.1f", i == 0 ? '[' : ',', samples[i]);
    printf("]}\n");
    (void)fflush(stdout);
}

void run_contest(const char *subject, const char *task, const contestant *contestants, size_t count,
                 double seconds)
{
    double(*samples)[MAX_PASSES] = allocate(count * sizeof *samples);
    size_t *order = allocate(count * sizeof *order);
    const double deadline = wall_seconds() + seconds;

    size_t passes = 0;
    for (; passes < MIN_PASSES || (passes < MAX_PASSES && wall_seconds() < deadline); passes++) {
        shuffle(order, count);
        for (size_t i = 0; i < count; i++)
            samples[order[i]][passes] = take_turn(&contestants[order[i]]);
    }
    for (size_t i = 0; i < count; i++)
        print_samples(subject, task, contestants[i].name, samples[i], passes);
    free(samples);
    free(order);
}
