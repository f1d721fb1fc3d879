/* The Keccak floor: the permutations that an operation needs, run with nothing in between.
 *
 * They are counted by running the operation on a copy of its back end that keeps a tally. The
 * linker's --wrap puts that copy in place, so the engines need no hook. */
#include <stdio.h>
#include <stdlib.h>

#include "bench.h"
#include "hash/backend.h"
#include "hash/queue.h"

enum { MOST_CALLS = 256, COUNTING_NANOSECONDS = 20 * 1000 * 1000 };

static struct tally {
    const cthash_keccak *keccak;
    const cthash_backend *hashing;
    size_t serial;  /* permutations that each need the one before */
    size_t batched; /* those that can run side by side */
    size_t digests; /* likewise, but they leave out most of the last round */
} tally;

static engine_backend counter;
static bool counting;

static void permute(uint64_t state[KECCAK_WORDS])
{
    tally.serial++;
    tally.keccak->permute(state);
}

/* These four cannot tell which lanes are idle. The narrow lanes cost about as much as one state. */
static void permute_wide(keccak_states *states)
{
    tally.batched += tally.keccak->wide->lanes;
    tally.keccak->wide->permute(states);
}

static void permute_narrow(keccak_states *states)
{
    tally.serial++;
    tally.keccak->narrow->permute(states);
}

static void permute_in_lanes(void *state)
{
    tally.batched += tally.keccak->wide->lanes;
    tally.hashing->keccak_permute(state);
}

static void digest_in_lanes(void *digest, const void *state, size_t words)
{
    tally.digests += tally.keccak->wide->lanes;
    tally.hashing->keccak_digest(digest, state, words);
}

static void hash(keccak_states *states, const keccak_messages *messages)
{
    tally.batched += messages->count * keccak_permutations(messages);
    keccak_lanes_for(tally.keccak, messages->count)->hash(states, messages);
}

/* Of long hashes that run side by side, one counts as serial. Spare lanes repeat an input. */
static void absorb(const keccak_lanes *lanes, keccak_states *states, size_t rate,
                   const uint8_t *const inputs[], size_t words)
{
    tally.serial += CEIL_DIV(words, rate);
    for (size_t lane = 1; lane < lanes->lanes; lane++)
        tally.batched += inputs[lane] != inputs[lane - 1] ? CEIL_DIV(words, rate) : 0;
    lanes->absorb(states, rate, inputs, words);
}

static void absorb_wide(keccak_states *states, size_t rate, const uint8_t *const in[], size_t words)
{
    absorb(tally.keccak->wide, states, rate, in, words);
}

static void absorb_narrow(keccak_states *states, size_t rate, const uint8_t *const in[],
                          size_t words)
{
    absorb(tally.keccak->narrow, states, rate, in, words);
}

/* A step counts whole, since its jobs may have nothing else to run beside. */
static void step(cthash_queue *queue)
{
    const cthash_keccak *own = queue->keccak;
    size_t jobs = (size_t)__builtin_popcount(queue->busy);
    for (const cthash_job *job = queue->waiting; job != NULL; job = job->next)
        jobs++;
    tally.serial += jobs == 1;
    tally.batched += jobs > 1 ? own->wide->lanes : 0;
    queue->keccak = tally.keccak;
    cthash_queue_step(queue);
    queue->keccak = own;
}

static keccak_lanes wide = {
    .permute = permute_wide, .hash = hash, .absorb = absorb_wide, .step = step};
static keccak_lanes narrow = {.permute = permute_narrow, .hash = hash, .absorb = absorb_narrow};
static const cthash_keccak counted = {.permute = permute, .wide = &wide, .narrow = &narrow};

__typeof__(engine_settle) __real_engine_settle;
engine_status __wrap_engine_settle(engine_options *options, engine_choice *choice,
                                   const engine_backend **backend)
{
    const engine_status status = __real_engine_settle(options, choice, backend);
    if (counting)
        *backend = &counter;
    return status;
}

__typeof__(cthash_hashing) __real_cthash_hashing;
const cthash_backend *__wrap_cthash_hashing(const engine_backend *backend)
{
    static cthash_backend copy;
    if (backend != &counter)
        return __real_cthash_hashing(backend);
    tally.hashing = __real_cthash_hashing(backend);
    copy = *tally.hashing;
    copy.keccak = &counted;
    copy.keccak_permute = permute_in_lanes;
    copy.keccak_digest = digest_in_lanes;
    return &copy;
}

static bool run_permutations(void *context)
{
    static keccak_states states, digest;
    const struct tally *needed = context;
    for (size_t i = 0; i < needed->serial; i++)
        needed->keccak->permute(states.words);
    for (size_t i = 0; i < CEIL_DIV(needed->batched, needed->keccak->wide->lanes); i++)
        needed->keccak->wide->permute(&states);
    for (size_t i = 0; i < CEIL_DIV(needed->digests, needed->keccak->wide->lanes); i++)
        needed->hashing->keccak_digest(&digest, &states, 2);
    return true;
}

/* The mean of several calls, since rejection loops and indexes vary. */
static struct tally count(entrant who, operation task, key_use use)
{
    counter = *engine_backend_named(who.set.operations->choice->work, who.options.backend);
    tally.keccak = counter.keccak;
    wide.lanes = counter.keccak->wide->lanes;
    narrow.lanes = counter.keccak->narrow->lanes;
    counter.keccak = &counted;
    counting = true;
    const contestant it = job(who, task, use);
    tally.serial = tally.batched = tally.digests = 0;
    const uint64_t end = wall_nanoseconds() + COUNTING_NANOSECONDS;
    size_t calls = 0;
    do {
        if (!it.run(it.context))
            fail("cannot count permutations", who.set.name);
    } while (++calls < (it.stateful ? REPEATS : MOST_CALLS) && wall_nanoseconds() < end);
    const struct tally mean = {tally.keccak, tally.hashing, tally.serial / calls,
                               tally.batched / calls, tally.digests / calls};
    counting = false;
    it.release(it.context);
    return mean;
}

void enter_floor(entrant who, operation task, key_use use, const char *title, const char *suffix)
{
    const struct tally needed = count(who, task, use);
    if (needed.serial + needed.batched + needed.digests == 0)
        return;
    if (suffix[0] == '\0')
        printf("{\"subject\":\"%s\",\"operation\":\"%s\",\"serial\":%zu,\"batched\":%zu}\n",
               who.set.name, title, needed.serial, needed.batched + needed.digests);
    void *copy = memcpy(allocate(sizeof needed), &needed, sizeof needed);
    enter((contestant){run_permutations, copy, .release = free}, "floor", suffix);
}
