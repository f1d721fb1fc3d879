/* Threads share a key, from its first use on, and the number and order of an operation's tasks
 * change no byte. Prints how often the engine called `parallel_for`. */
#include <stdatomic.h>

#include "checks.h"

enum { CALLERS = 3, ROUNDS = 2 };

typedef struct pool {
    engine_parallel_for *run;
    size_t threads;
    atomic_size_t calls;
} pool;

static void counted_for(void *context, size_t count, void (*task)(void *, size_t), void *argument)
{
    pool *it = context;
    CHECK(count > 0 && count <= it->threads);
    it->calls++;
    (count <= MAX_TASKS ? it->run : run_backwards)(NULL, count, task, argument);
}

typedef struct shared_keys {
    const example *expected;
    engine_key *secret, *public;
    atomic_size_t produced;
} shared_keys;

static void use_keys(void *argument, size_t caller)
{
    shared_keys *keys = argument;
    const example *expected = keys->expected;
    example own = fork_example(expected);
    (void)caller;
    for (size_t round = 0; round < ROUNDS; round++) {
        memcpy(own.output, expected->output, own.output_bytes);
        own.key = keys->public;
        advance(&own, USE_PUBLIC);

        own.key = keys->secret;
        const engine_status status = take_step(&own, PRODUCE);
        if (status == ENGINE_ERROR_IN_USE && has(&own, ENGINE_STATEFUL)) {
            CHECK(is_zeros(own.output, own.output_bytes));
            continue;
        }
        CHECK(status == ENGINE_OK && same_outputs(&own, expected));
        CHECK_OK(verdict(&own, own.key, own.output, own.output_bytes));
        own.output[own.output_bytes / 2] ^= 1;
        CHECK(verdict(&own, own.key, own.output, own.output_bytes) != ENGINE_OK);
        keys->produced++;
    }
    free_outputs(&own);
}

static size_t check_pool(const example *it, engine_parallel_for *run, size_t threads,
                         size_t callers)
{
    pool workers = {.run = run, .threads = threads};
    shared_keys keys = {.expected = it};
    example other = *it;
    other.options.threads = threads;
    other.options.parallel_for = counted_for;
    other.options.context = &workers;
    CHECK_OK(take_step(&other, LOAD_SEED));
    keys.secret = other.key;
    CHECK_OK(take_step(&other, LOAD_PUBLIC));
    keys.public = other.key;
    run_in_threads(NULL, callers, use_keys, &keys);
    CHECK(keys.produced > 0);
    engine_key_free(keys.secret);
    engine_key_free(keys.public);
    return workers.calls;
}

void check_threads(const char *setting, const char *set)
{
    (void)setting;
    example it = make_example(set);
    size_t calls = check_pool(&it, run_in_threads, 2, CALLERS);
    calls += check_pool(&it, run_backwards, SIZE_MAX, 1);
    printf("%zu\n", calls);
    free_example(&it);
}
