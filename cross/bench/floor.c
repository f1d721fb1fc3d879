/* The Keccak floor: the permutations that an operation needs, run with nothing in between.
 *
 * They are counted by running the operation on a copy of the portable back end that keeps a tally.
 * The linker's --wrap puts that copy in place, so the library needs no hook. */
#include <stdio.h>
#include <stdlib.h>

#include "backend.h"
#include "bench.h"

typedef struct tally {
    size_t serial;  /* permutations that each need the one before */
    size_t batched; /* those that can run side by side */
    const cross_backend *fastest;
} tally;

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

static bool run_permutations(void *context)
{
    static keccak_lanes states;
    static uint8_t sink[8 * 64];
    const tally *needed = context;
    const cross_sponges *sponges = needed->fastest->sponges;
    uint8_t *const outputs[MAX_LANES] = {sink, sink, sink, sink, sink, sink, sink, sink};

    for (size_t i = 0; i < needed->serial; i++)
        needed->fastest->permute(states.words);
    /* At a rate of one word, each word squeezed costs one permutation. */
    for (size_t left = CEIL_DIV(needed->batched, sponges->lanes); left > 0;) {
        const size_t words = MIN(left, sizeof sink / 8);
        sponges->squeeze(&states, 1, outputs, words);
        left -= words;
    }
    return true;
}

contestant floor_contestant(fixture *input, operation task)
{
    tally *needed = allocate(sizeof *needed);
    unsetenv("CROSS_BACKEND");
    needed->fastest = __real_cross_backend_select();

    const contestant counted = packed_contestant(input, task, "portable");
    counting = needed;
    if (!counted.run(counted.context))
        fail("cannot count permutations", input->set->name);
    counting = NULL;
    free(counted.context);

    printf("{\"subject\":\"%s\",\"operation\":\"%s\",\"serial\":%zu,\"batched\":%zu}\n",
           input->set->name, operation_names[task], needed->serial, needed->batched);
    return (contestant){.name = "floor", .run = run_permutations, .context = needed};
}
