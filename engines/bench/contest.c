#include <stdio.h>
#include <stdlib.h>

#include "bench.h"

/* Six passes are the fewest whose extremes bound their median with 95% confidence. */
enum { MIN_PASSES = 6, MAX_PASSES = 1001, MAX_CONTESTANTS = 512 };

static struct entry {
    contestant who;
    char name[ENGINE_MAX_NAME_BYTES];
    double samples[MAX_PASSES];
} entries[MAX_CONTESTANTS];
static size_t entered;

static double take_turn(const struct entry *entry, uint64_t (*now)(void))
{
    const contestant *who = &entry->who;
    /* Unless it has its own start, a short call first refills the caches that the others used. */
    bool done = who->before != NULL ? who->before(who->context)
                                    : who->repeats == 1 || who->run(who->context);
    const uint64_t start = now();
    for (unsigned i = 0; i < who->repeats; i++)
        done &= who->run(who->context);
    const uint64_t elapsed = now() - start;
    if (!done || (who->after != NULL && !who->after(who->context)))
        fail("a timed call failed", entry->name);
    return (double)elapsed / who->repeats / (who->messages ? who->messages : 1);
}

/* Several calls average over rejection loops and indexes, and hide the cost of the clock. */
static void choose_repeats(struct entry *entry)
{
    entry->who.repeats = 1;
    double least = take_turn(entry, wall_nanoseconds);
    for (int tries = 0; tries < 2 && least < 100e6; tries++) {
        const double again = take_turn(entry, wall_nanoseconds);
        least = MIN(least, again);
    }
    if (least < (entry->who.stateful ? 100e6 : 4e6))
        entry->who.repeats = least < 20e3 && !entry->who.stateful ? 8 * REPEATS : REPEATS;
}

void enter(contestant who, const char *name, const char *suffix)
{
    if (entered == MAX_CONTESTANTS)
        fail("too many contestants", name);
    struct entry *entry = &entries[entered++];
    entry->who = who;
    (void)snprintf(entry->name, sizeof entry->name, "%s%s", name, suffix);
    if (who.repeats == 0)
        choose_repeats(entry);
}

void print_samples(const char *subject, const char *task, const char *who, const double *samples,
                   size_t count)
{
    printf("{\"subject\":\"%s\",\"operation\":\"%s\",\"implementation\":\"%s\",\"samples\":",
           subject, task, who);
    for (size_t i = 0; i < count; i++)
        printf("%c%.1f", i == 0 ? '[' : ',', samples[i]);
    printf("]}\n");
}

void compete(const char *subject, const char *task, double seconds, uint64_t (*now)(void))
{
    const uint64_t end = wall_nanoseconds() + (uint64_t)(seconds * 1e9);
    size_t order[MAX_CONTESTANTS] = {0}, passes = 0;
    for (; passes < MIN_PASSES || (passes < MAX_PASSES && wall_nanoseconds() < end); passes++) {
        /* A new order each time, so that nobody always inherits the same neighbour's caches. */
        for (size_t i = 0; i < entered; i++) {
            const size_t other = (size_t)random() % (i + 1);
            order[i] = order[other];
            order[other] = i;
        }
        for (size_t i = 0; i < entered; i++)
            entries[order[i]].samples[passes] = take_turn(&entries[order[i]], now);
    }
    for (const struct entry *entry = entries; entry < entries + entered; entry++) {
        print_samples(subject, task, entry->name, entry->samples, passes);
        if (entry->who.release != NULL)
            entry->who.release(entry->who.context);
    }
    entered = 0;
}
