/* What needs the engine's internals: the choice of back end, and the Keccak floor.
 *
 * The floor is the permutations that an operation needs, run with nothing in between. They are
 * counted by running the operation on a copy of the fastest back end that keeps a tally. The
 * linker's --wrap puts that copy in place, so the library needs no hook. */
#include <stdlib.h>
#include <string.h>

#include "backend.h"
#include "contestants.h"
#include "key.h"

typedef struct floor_job {
    tally needed;
    const engine_backend *backend;
} floor_job;

static tally *counting;

static const cthash_keccak *counted_keccak;

static void count_permute(uint64_t state[KECCAK_WORDS])
{
    counting->serial++;
    counted_keccak->permute(state);
}

static void count_hash(keccak_states *states, const keccak_messages *messages)
{
    const size_t blocks = (messages->own_words + messages->shared_words) / messages->rate +
                          CEIL_DIV(messages->output_words, messages->rate);
    counting->batched += messages->count * blocks;
    counted_keccak->wide->hash(states, messages);
}

/* Of long hashes that run side by side, one counts as serial. Spare lanes repeat an input. */
static void count_absorb(keccak_states *states, size_t rate, const uint8_t *const inputs[],
                         size_t words)
{
    counting->serial += CEIL_DIV(words, rate);
    for (size_t lane = 1; lane < counted_keccak->wide->lanes; lane++)
        counting->batched += inputs[lane] != inputs[lane - 1] ? CEIL_DIV(words, rate) : 0;
    counted_keccak->wide->absorb(states, rate, inputs, words);
}

/* The library reads CROSS_BACKEND once, and the contests change it. */
const engine_backend *__real_engine_backend_chosen(engine_choice *choice);
const engine_backend *__wrap_engine_backend_chosen(engine_choice *choice)
{
    static keccak_lanes lanes = {.hash = count_hash, .absorb = count_absorb};
    static const cthash_keccak keccak = {
        .permute = count_permute, .wide = &lanes, .narrow = &lanes};
    static engine_backend counter;
    if (choice != &cross_choice)
        return __real_engine_backend_chosen(choice);
    if (counting == NULL)
        return engine_backend_named(WORK_ARITHMETIC, getenv("CROSS_BACKEND"));
    counter = *engine_backend_named(WORK_ARITHMETIC, NULL);
    counted_keccak = counter.keccak;
    lanes.lanes = counted_keccak->wide->lanes;
    counter.keccak = &keccak;
    return &counter;
}

/* A figure under the wrong back end's name would be worse than none. */
static const engine_backend *checked(const engine_backend *backend)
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
    static keccak_states states;
    const floor_job *it = context;
    const cthash_keccak *keccak = it->backend->keccak;
    for (size_t i = 0; i < it->needed.serial; i++)
        keccak->permute(states.words);
    for (size_t i = 0; i < CEIL_DIV(it->needed.batched, keccak->wide->lanes); i++)
        keccak->wide->permute(&states);
    return true;
}

contestant floor_contestant(tally needed)
{
    floor_job *it = allocate(sizeof *it);
    *it = (floor_job){needed, checked(engine_backend_chosen(&cross_choice))};
    return (contestant){.run = run_permutations, .context = it};
}
