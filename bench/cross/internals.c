/* What needs the engine's internals: the choice of back end, and the Keccak floor.
 *
 * The floor is the permutations that an operation needs, run with nothing in between. They are
 * counted by running the operation on a copy of the portable back end that keeps a tally. The
 * linker's --wrap puts that copy in place, so the library needs no hook. */
#include <stdlib.h>
#include <string.h>

#include "backend.h"
#include "contestants.h"
#include "key.h"

typedef struct floor_job {
    tally needed;
    const cross_backend *backend;
} floor_job;

static tally *counting;

static void count_permute(uint64_t state[KECCAK_WORDS])
{
    counting->serial++;
    cross_backend_portable.permute(state);
}

static void count_absorb(keccak_lanes *states, size_t rate, const uint8_t *const inputs[],
                         size_t words)
{
    counting->batched += CEIL_DIV(words, rate) - 1;
    cross_backend_portable.sponges->absorb(states, rate, inputs, words);
}

static void count_squeeze(keccak_lanes *states, size_t rate, uint8_t *const outputs[], size_t words)
{
    counting->batched += CEIL_DIV(words, rate);
    cross_backend_portable.sponges->squeeze(states, rate, outputs, words);
}

const cross_backend *__real_cross_backend_select(void);

const cross_backend *__wrap_cross_backend_select(void)
{
    static const cross_sponges sponges = {1, count_absorb, count_squeeze};
    static cross_backend counter;
    if (counting == NULL)
        return __real_cross_backend_select();
    counter = cross_backend_portable;
    counter.permute = count_permute;
    counter.sponges = &sponges;
    return &counter;
}

/* A figure under the wrong back end's name would be worse than none. */
static const cross_backend *checked(const cross_backend *backend)
{
    const char *wanted = getenv("CROSS_BACKEND");
    if (backend == NULL || wanted == NULL || strcmp(backend->name, wanted) != 0)
        fail("the engine ignored the choice of back end", wanted ? wanted : "none");
    return backend;
}

cross_key *expand_key(const fixture *input)
{
    cross_key *key = NULL;
    if (cross_key_from_secret(&key, input->set, input->secret_key, input->set->secret_key_bytes))
        fail("cannot expand a key of", input->set->name);
    checked(key->backend);
    return key;
}

tally count_permutations(fixture *input, operation task)
{
    tally needed = {0};
    const contestant counted = packed_contestant(input, task);
    counting = &needed;
    const bool done = counted.run(counted.context);
    counting = NULL;
    free(counted.context);
    if (!done || needed.serial == 0)
        fail("cannot count permutations", input->set->name);
    return needed;
}

static bool run_permutations(void *context)
{
    static keccak_lanes states;
    static uint8_t sink[8 * 64];
    const floor_job *it = context;
    const cross_sponges *sponges = it->backend->sponges;
    uint8_t *const outputs[MAX_LANES] = {sink, sink, sink, sink, sink, sink, sink, sink};

    for (size_t i = 0; i < it->needed.serial; i++)
        it->backend->permute(states.words);
    /* At a rate of one word, each word squeezed costs one permutation. */
    for (size_t left = CEIL_DIV(it->needed.batched, sponges->lanes); left > 0;) {
        const size_t words = MIN(left, sizeof sink / 8);
        sponges->squeeze(&states, 1, outputs, words);
        left -= words;
    }
    return true;
}

contestant floor_contestant(tally needed)
{
    floor_job *it = allocate(sizeof *it);
    *it = (floor_job){needed, checked(cross_backend_select())};
    return (contestant){.run = run_permutations, .context = it};
}
