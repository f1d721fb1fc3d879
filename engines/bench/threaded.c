/* Contests between one thread and several, with a control that shows what the host gave.
 *
 * A virtual machine's CPUs may be two hardware threads of one core at one moment, and two cores at
 * the next. So each pass also times a fixed load twice: "alone", and "together" with the same load
 * on every other thread. Where the cores were free, both take the same time. */
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "bench.h"

enum { PERMUTATIONS = 400 };

typedef struct crowd {
    size_t count;
    atomic_size_t running;
    atomic_bool done;
    pthread_t threads[];
} crowd;

static bool load(void *context)
{
    const keccak_lanes *lanes = engine_backend_for(WORK_ARITHMETIC, 0)->keccak->wide;
    keccak_states states = {0};
    (void)context;
    for (int i = 0; i < PERMUTATIONS; i++)
        lanes->permute(&states);
    return true;
}

static void *keep_busy(void *context)
{
    crowd *others = context;
    others->running++;
    while (!others->done)
        load(NULL);
    return NULL;
}

static bool start_crowd(void *context)
{
    crowd *others = context;
    cpu_set_t elsewhere; /* as the provider's pool places its threads */
    if (sched_getaffinity(0, sizeof elsewhere, &elsewhere) != 0)
        return false;
    if (CPU_COUNT(&elsewhere) > 1)
        CPU_CLR((size_t)sched_getcpu(), &elsewhere);
    others->running = 0;
    others->done = false;
    for (size_t i = 0; i < others->count; i++) {
        if (pthread_create(&others->threads[i], NULL, keep_busy, others) != 0 ||
            pthread_setaffinity_np(others->threads[i], sizeof elsewhere, &elsewhere) != 0)
            return false;
    }
    while (others->running < others->count)
        load(NULL);
    return load(NULL);
}

static bool stop_crowd(void *context)
{
    crowd *others = context;
    others->done = true;
    for (size_t i = 0; i < others->count; i++)
        pthread_join(others->threads[i], NULL);
    return true;
}

void compete_threaded(const char *subject, operation task)
{
    const size_t count = strtoul(given.threads, NULL, 10) - 1;
    crowd *others = allocate(sizeof *others + count * sizeof others->threads[0]);
    others->count = count;
    enter((contestant){.run = load, .before = load, .repeats = 1}, "alone", "");
    enter((contestant){load, others, start_crowd, stop_crowd, free, .repeats = 1}, "together", "");
    char title[32];
    (void)snprintf(title, sizeof title, "threaded %s", operation_names[task]);
    compete(subject, title, given.seconds * SHORT_SHARE, wall_nanoseconds);
}
