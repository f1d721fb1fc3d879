/* The floor: the hashing that an operation needs, run with nothing in between.
 *
 * It is counted by running the operation on a copy of its back end that keeps a tally. The linker's
 * --wrap puts that copy in place, so the engines need no hook. */
#include <stdio.h>
#include <stdlib.h>

#include "bench.h"
#include "hash/backend.h"
#include "hash/queue.h"

enum { MOST_CALLS = 256, CHAIN_STEPS = 15, COUNTING_NANOSECONDS = 20 * 1000 * 1000 };

static struct tally {
    const cthash_keccak *keccak;
    const cthash_backend *hashing;
    size_t serial;  /* permutations that each need the one before */
    size_t batched; /* those that can run side by side */
    size_t digests; /* likewise, but they leave out most of the last round */
    size_t sha256, sha512;
    size_t steps; /* of chains of SHA-256, whose constant words save some work */
    sha256_chain chain;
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

/* A step counts whole, since its jobs may have nothing else to run beside. One that fits the narrow
 * lanes costs as much as one state. */
static void step(cthash_queue *queue)
{
    const cthash_keccak *own = queue->keccak;
    size_t jobs = (size_t)__builtin_popcount(queue->busy);
    for (const cthash_job *job = queue->waiting; job != NULL; job = job->next)
        jobs++;
    const size_t fast = own->narrow->lanes, busy = (size_t)__builtin_popcount(queue->busy);
    const bool few = jobs <= fast || (fast > 1 && queue->slow_seats == 0 && busy <= fast);
    tally.serial += few;
    tally.batched += few ? 0 : own->wide->lanes;
    queue->keccak = tally.keccak;
    cthash_queue_step(queue);
    queue->keccak = own;
}

#define COUNT_SHA2(name, word)                                                                     \
    static void name##_blocks(word state[8], const uint8_t *blocks, size_t count)                  \
    {                                                                                              \
        tally.name += count;                                                                       \
        tally.hashing->name##_blocks(state, blocks, count);                                        \
    }                                                                                              \
                                                                                                   \
    static void name##_lanes(void *state, const void *block, size_t used)                          \
    {                                                                                              \
        tally.name += used;                                                                        \
        tally.hashing->name##_lanes(state, block, used);                                           \
    }

COUNT_SHA2(sha256, uint32_t)
COUNT_SHA2(sha512, uint64_t)

static void walk_chain(void *value, const void *header, const sha256_chain *chain, size_t steps,
                       size_t used)
{
    tally.steps += steps * used;
    tally.chain = *chain;
    tally.hashing->sha256_chain(value, header, chain, steps, used);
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
    copy.sha256_blocks = sha256_blocks;
    copy.sha512_blocks = sha512_blocks;
    copy.sha256_lanes = sha256_lanes;
    copy.sha512_lanes = sha512_lanes;
    copy.sha256_chain = walk_chain;
    return &copy;
}

static bool run_hashes(void *context)
{
    static keccak_states states, digest;
    const struct tally *needed = context;
    for (size_t i = 0; i < needed->serial; i++)
        needed->keccak->permute(states.words);
    for (size_t i = 0; i < CEIL_DIV(needed->batched, needed->keccak->wide->lanes); i++)
        needed->keccak->wide->permute(&states);
    for (size_t i = 0; i < CEIL_DIV(needed->digests, needed->keccak->wide->lanes); i++)
        needed->hashing->keccak_digest(&digest, &states, 2);

    static keccak_states block[2];
    const size_t lanes = needed->keccak->wide->lanes * (needed->keccak->wide->lanes > 1 ? 2 : 1);
    for (size_t i = 0; i < CEIL_DIV(needed->sha256, lanes); i++)
        needed->hashing->sha256_lanes(&states, block, lanes);
    for (size_t i = 0; i < CEIL_DIV(needed->sha512, lanes); i++)
        needed->hashing->sha512_lanes(&states, block, lanes);
    for (size_t left = CEIL_DIV(needed->steps, lanes); left > 0; left -= MIN(left, CHAIN_STEPS))
        needed->hashing->sha256_chain(&states, block, &needed->chain, MIN(left, CHAIN_STEPS),
                                      lanes);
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
    tally = (struct tally){.keccak = tally.keccak, .hashing = tally.hashing};
    const uint64_t end = wall_nanoseconds() + COUNTING_NANOSECONDS;
    size_t calls = 0;
    do {
        if (!it.run(it.context))
            fail("cannot count permutations", who.set.name);
    } while ((++calls < (it.stateful ? REPEATS : MOST_CALLS) && wall_nanoseconds() < end) ||
             (task == VERIFY && calls % REPEATS != 0));
    const struct tally mean = {tally.keccak,          tally.hashing,         tally.serial / calls,
                               tally.batched / calls, tally.digests / calls, tally.sha256 / calls,
                               tally.sha512 / calls,  tally.steps / calls,   tally.chain};
    counting = false;
    it.release(it.context);
    return mean;
}

/* A hash-based scheme is counted where there is one lane, so that none is idle. All of its hashes
 * then run side by side, as they could in a batch. */
static struct tally count_without_lanes(entrant who, operation task)
{
    static struct tally known[VERIFY + 1]; /* A process races one set. */
    const engine_backend *backend = engine_backend_named(WORK_SHA2, who.options.backend);
    who.options.backend = "portable";
    if (known[task].keccak == NULL)
        known[task] = count(who, task, FROM_BYTES);
    struct tally needed = known[task];
    needed.keccak = backend->keccak;
    needed.hashing = __real_cthash_hashing(backend);
    needed.batched += needed.serial;
    needed.serial = 0;
    return needed;
}

void enter_floor(entrant who, operation task, key_use use, const char *title, const char *suffix)
{
    const struct tally needed = who.set.operations->choice->work == WORK_SHA2
                                    ? count_without_lanes(who, task)
                                    : count(who, task, use);
    const size_t batched =
        needed.batched + needed.digests + needed.sha256 + needed.sha512 + needed.steps;
    if (needed.serial + batched == 0)
        return;
    if (suffix[0] == '\0')
        printf("{\"subject\":\"%s\",\"operation\":\"%s\",\"serial\":%zu,\"batched\":%zu}\n",
               who.set.name, title, needed.serial, batched);
    void *copy = memcpy(allocate(sizeof needed), &needed, sizeof needed);
    enter((contestant){run_hashes, copy, .release = free}, "floor", suffix);
}
