/* A step of hash/queue.h, for any number of lanes. lanes.h includes this. */
#ifndef HASH_QUEUE_STEP_H
#define HASH_QUEUE_STEP_H

#include "hash/queue.h"

/* A file that defines FAST_LANES also defines the three after it, and permutes those lanes faster.
 */
#ifndef FAST_LANES
#define FAST_LANES ((1U << LANES) - 1)
#define permute_lanes(state, lanes) permute(state)
#define add_masked(sum, value, mask) ((sum) ^ ((value) & (mask)))

/* Writes the first `words` of each of some lanes, and perhaps more, to its block. */
INLINE void transpose(uint8_t (*blocks)[QUEUE_BLOCK_BYTES], const word *state, size_t words,
                      unsigned lanes)
{
    uint8_t *to[LANES];
    (void)lanes;
    for (size_t lane = 0; lane < LANES; lane++)
        to[lane] = blocks[lane];
    for (size_t i = 0; i < words; i += 2)
        scatter_two(to, 8 * i, state + i);
}
#endif
#define SLOW_LANES (((1U << LANES) - 1) & ~FAST_LANES)

#define EACH_LANE(lane, set)                                                                       \
    for (unsigned rest = (set), lane; rest != 0 && ((lane) = __builtin_ctz(rest), true);           \
         rest &= rest - 1)

/* Ones in that lane. The state is only ever written in whole vectors, since the permutation's loads
 * would have to wait for narrower stores. */
INLINE word only_lane(unsigned lane)
{
    static const uint64_t window[2 * MAX_LANES - 1] = {[MAX_LANES - 1] = UINT64_MAX};
    word mask;
    memcpy(&mask, window + MAX_LANES - 1 - lane, sizeof mask);
    return mask;
}

INLINE void add_to_lane(word *state, word mask, uint64_t value)
{
    *state = add_masked(*state, word_broadcast(value), mask);
}

/* Adds as much of an input as fits between the words `at` and `end`, and returns the next. */
INLINE size_t add_input(word *state, word mask, size_t at, size_t end, const uint8_t **input,
                        size_t *words)
{
    const size_t span = MIN(*words, end - at);
    const uint8_t *from = *input;
    if (span == 0)
        return at;
    *input += 8 * span;
    *words -= span;
    /* The blocks of a long hash are on the critical path, and nearly always of this size. */
    if (LANES > 1 && span == SHAKE256_RATE / 8) {
        UNROLL_FULLY
        for (size_t i = 0; i < SHAKE256_RATE / 8; i++)
            add_to_lane(&state[at + i], mask, load_le64(from + 8 * i));
        return at + span;
    }
    for (size_t i = 0; i < span; i++)
        add_to_lane(&state[at + i], mask, load_le64(from + 8 * i));
    return at + span;
}

/* Gives some lanes to up to `most` waiting jobs, and returns which. `kept` loses them. */
INLINE unsigned seat(cthash_queue *queue, unsigned lanes, size_t most, word *kept)
{
    unsigned fresh = 0;
    EACH_LANE (lane, lanes & ~queue->busy) {
        if (queue->waiting == NULL || most-- == 0)
            break;
        queue->running[lane] = queue->waiting;
        queue->has_long_blocks |= queue->waiting->rate > SHAKE256_RATE;
        queue->waiting = queue->waiting->next;
        *kept ^= only_lane(lane);
        fresh |= 1U << lane;
    }
    return fresh;
}

/* Gives the idle lanes to waiting jobs, clears them, and returns which they are. */
INLINE unsigned board(cthash_queue *queue, word *state)
{
    if (queue->waiting == NULL)
        return 0;
    word kept = word_broadcast(UINT64_MAX);
    unsigned fresh = seat(queue, FAST_LANES, LANES, &kept);
    const unsigned slow = seat(queue, SLOW_LANES, queue->slow_seats, &kept);
    queue->slow_seats -= (size_t)__builtin_popcount(slow);
    fresh |= slow;
    if (queue->busy == 0) {
        UNROLL_FULLY
        for (size_t i = 0; i < KECCAK_WORDS; i++) {
            state[i] = word_broadcast(0);
            COMPILER_BARRIER(); /* As a memset, these would take several times as long. */
        }
    } else if (fresh != 0) {
        UNROLL_FULLY
        for (size_t i = 0; i < KECCAK_WORDS; i++)
            state[i] &= kept;
    }
    queue->busy |= fresh;
    queue->absorbing |= fresh;
    return fresh;
}

/* Adds the job's next block to its lane, and returns whether that was its last. */
INLINE bool absorb_block(word *state, word mask, cthash_job *job, bool fresh)
{
    const size_t rate = job->rate / 8;
    size_t at = 0;
    if (fresh && job->sponge != NULL) {
        for (size_t i = 0; i < KECCAK_WORDS; i++)
            add_to_lane(&state[i], mask, job->sponge->state[i]);
        at = job->sponge->position / 8;
    }
    at = add_input(state, mask, at, rate, &job->head, &job->head_words);
    at = add_input(state, mask, at, rate, &job->body, &job->body_words);
    if (at == rate)
        return false;
    add_to_lane(&state[at], mask, job->last);
    add_to_lane(&state[rate - 1], mask, KECCAK_LAST_PADDING);
    return true;
}

/* Most jobs hash one seed, each with its own last word. This absorbs all the `fresh` ones that are
 * like the first such, in one pass over the state, and returns their lanes. */
INLINE unsigned absorb_seeds(cthash_queue *queue, word *state, unsigned fresh)
{
    const cthash_job *first = NULL;
    word mask = word_broadcast(0), last = mask;
    unsigned taken = 0;
    EACH_LANE (lane, fresh) {
        const cthash_job *job = queue->running[lane];
        if (job->body_words > 0 || job->sponge != NULL || 8 * job->head_words >= job->rate)
            continue;
        first = first != NULL ? first : job;
        if (job->head != first->head || job->head_words != first->head_words ||
            job->rate != first->rate)
            continue;
        add_to_lane(&last, only_lane(lane), job->last);
        mask |= only_lane(lane);
        taken |= 1U << lane;
    }
    if (first == NULL)
        return 0;
    const uint8_t *seed = first->head;
    const size_t words = first->head_words;
    add_to_lane(&state[first->rate / 8 - 1], mask, KECCAK_LAST_PADDING);
    for (size_t i = 0; i < words; i++)
        add_to_lane(&state[i], mask, load_le64(seed + 8 * i));
    state[words] ^= last;
    return taken;
}

/* Where one state is faster by itself than in a lane, a lone job takes that way. */
INLINE void permute_busy(cthash_queue *queue, word *state)
{
    if (LANES == 1 || LANES >= 8 || (queue->busy & (queue->busy - 1)) != 0 || queue->busy == 0) {
        permute_lanes(state, queue->busy);
        return;
    }
    const size_t lane = (size_t)__builtin_ctz(queue->busy);
    uint64_t alone[KECCAK_WORDS];
    keccak_copy_lane(alone, &queue->states, LANES, lane);
    queue->keccak->permute(alone);
    UNROLL_FULLY
    for (size_t i = 0; i < KECCAK_WORDS; i++)
        state[i] = word_broadcast(alone[i]);
}

/* Words are transposed best in eights, so `deliver` fetches the seventeenth by itself. */
enum { ODD_WORD = SHAKE256_RATE / 8 - 1 };

/* Returns whether the job wants another block. */
INLINE bool deliver(cthash_queue *queue, unsigned lane)
{
    cthash_job *job = queue->running[lane];
    uint8_t *block = queue->blocks[lane];
    if (!queue->has_long_blocks)
        store_le64(block + 8 * ODD_WORD, queue->states.words[ODD_WORD * LANES + lane]);
    if (job->take != NULL)
        return job->take(job, block);
    const size_t span = MIN(job->length, job->rate);
    /* Constant sizes spare the usual cases a call. */
    if (span == SHAKE256_RATE)
        memcpy(job->output, block, SHAKE256_RATE);
    else if (span == 128)
        memcpy(job->output, block, 128);
    else if (span == 96)
        memcpy(job->output, block, 96);
    else if (span == 64)
        memcpy(job->output, block, 64);
    else if (span == 32)
        memcpy(job->output, block, 32);
    else
        memcpy(job->output, block, span);
    job->output = (uint8_t *)job->output + span;
    job->length -= span;
    return job->length > 0;
}

INLINE void retire(cthash_queue *queue, unsigned lane)
{
    queue->running[lane]->pending = false;
    queue->busy &= ~(1U << lane);
    queue->absorbing &= ~(1U << lane);
}

/* Ends a job that wants only a digest of whole words, if it does. Those on the critical path do,
 * and end alone, so that transposing every lane would be waste. */
INLINE bool end_digest(cthash_queue *queue, unsigned lane)
{
    const cthash_job *job = queue->running[lane];
    if (job->take != NULL || job->length > 64 || job->length % 8 != 0)
        return false;
    uint8_t *output = job->output;
    for (size_t i = 0, words = job->length / 8; i < words; i++) {
        store_le64(output + 8 * i, queue->states.words[i * LANES + lane]);
        COMPILER_BARRIER();
    }
    retire(queue, lane);
    return true;
}

static void step(cthash_queue *queue)
{
    word *state = (word *)queue->states.words;
    const unsigned fresh = board(queue, state);
    queue->absorbing &= ~absorb_seeds(queue, state, fresh);
    EACH_LANE (lane, queue->absorbing) {
        if (absorb_block(state, only_lane(lane), queue->running[lane], fresh >> lane & 1))
            queue->absorbing &= ~(1U << lane);
    }
    unsigned squeezing = queue->busy & ~queue->absorbing;
    permute_busy(queue, state);

    const bool alone = squeezing != 0 && (squeezing & (squeezing - 1)) == 0;
    if (alone && end_digest(queue, __builtin_ctz(squeezing)))
        squeezing = 0;
    if (squeezing != 0)
        transpose(queue->blocks, state, queue->has_long_blocks ? SHAKE128_RATE / 8 : ODD_WORD,
                  squeezing);
    EACH_LANE (lane, queue->absorbing) {
        const cthash_job *job = queue->running[lane];
        if (job->last == 0 && 8 * job->body_words < job->rate) {
            keccak_copy_lane(job->sponge->state, &queue->states, LANES, lane);
            retire(queue, lane);
        }
    }
    EACH_LANE (lane, squeezing) {
        if (!deliver(queue, lane))
            retire(queue, lane);
    }
}

#endif
