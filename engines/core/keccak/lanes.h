/* The functions of keccak_lanes, for any number of lanes. Before including this, include a
 * permutation, and define the moves between byte strings and one or two state words:
 *
 *   word gather_one(inputs, offset)             void gather_two(pair, inputs, offset)
 *   void scatter_one(outputs, offset, word)     void scatter_two(outputs, offset, pair)
 *
 * The scatters must write lane 0 first, so that another lane can overwrite a passenger's. */
#ifndef HASH_LANES_H
#define HASH_LANES_H

#include "hash/keccak.h"

enum { LANES = sizeof(word) / 8 };

static NOINLINE void permute(word *state)
{
    keccak_permute(state);
}

static void permute_states(keccak_states *states)
{
    permute((word *)states->words);
}

/* For backend.h. The file of an instruction set's widest lanes gives the name. */
#ifdef IN_LANES
void CONCAT(cthash_permute_in_lanes_, IN_LANES)(void *state)
{
    permute(state);
}

void CONCAT(cthash_digest_in_lanes_, IN_LANES)(void *digest, const void *state, size_t words)
{
    keccak_digest(digest, state, words);
}
#endif

INLINE void add_words(word *state, const uint8_t *const from[], size_t first, size_t words)
{
    for (size_t i = 0; i + 1 < words; i += 2) {
        word pair[2];
        gather_two(pair, from, 8 * (first + i));
        state[i] = word_xor(state[i], pair[0]);
        state[i + 1] = word_xor(state[i + 1], pair[1]);
    }
    if (words % 2 != 0)
        state[words - 1] = word_xor(state[words - 1], gather_one(from, 8 * (first + words - 1)));
}

static void absorb(keccak_states *states, size_t rate, const uint8_t *const inputs[], size_t words)
{
    word *state = (word *)states->words;
    const uint8_t *from[LANES];
    memcpy(from, inputs, sizeof from);
    for (size_t done = 0; done < words; done += rate) {
        const size_t span = MIN(rate, words - done);
        for (size_t lane = 0; lane < LANES; lane++)
            keccak_prefetch(from[lane] + 8 * done, 8 * span);
        permute(state);
        add_words(state, from, done, span);
    }
}

static NOINLINE void permute_carrying(word *state, const keccak_messages *messages,
                                      const uint8_t *block)
{
    uint64_t *passenger = messages->passenger;
    const size_t rate = messages->rate;
    keccak_prefetch(block, 8 * rate);
    UNROLL_FULLY
    for (size_t i = 0; i < KECCAK_WORDS; i++)
        memcpy(&state[i], &passenger[i], sizeof *passenger);
    permute(state);
    UNROLL_FULLY
    for (size_t i = 0; i < KECCAK_WORDS; i++) {
        uint64_t value;
        memcpy(&value, &state[i], sizeof value);
        passenger[i] = i < rate ? value ^ load_le64(block + 8 * i) : value;
    }
}

/* `*block` is the passenger's next. */
INLINE void next_block(word *state, const keccak_messages *messages, const uint8_t **block)
{
    if (LANES == 1 || messages->passenger == NULL) {
        permute(state);
    } else {
        permute_carrying(state, messages, *block);
        *block += 8 * messages->rate;
    }
}

INLINE void absorb_messages(word *state, const keccak_messages *messages, const uint8_t **block)
{
    const size_t rate = messages->rate;
    const uint8_t *from[LANES];
    memcpy(from, messages->own, sizeof from);

    /* With the barrier, these stay 25 stores; as a memset they would take several times as long. */
    for (size_t i = 0; i < KECCAK_WORDS; i += 5) {
        state[i] = state[i + 1] = state[i + 2] = state[i + 3] = state[i + 4] = word_broadcast(0);
        COMPILER_BARRIER();
    }
    size_t at = 0;
    for (size_t done = 0;; done += rate) {
        at = MIN(rate, messages->own_words - done);
        add_words(state, from, done, at);
        if (at < rate)
            break;
        next_block(state, messages, block);
    }
    const uint8_t *shared = messages->shared;
    for (size_t left = messages->shared_words; left > 0; left--, shared += 8) {
        state[at] = word_xor(state[at], word_broadcast(load_le64(shared)));
        if (++at == rate) {
            next_block(state, messages, block);
            at = 0;
        }
    }
    word last;
    memcpy(&last, messages->last, sizeof last);
    state[at] = word_xor(state[at], last);
    state[rate - 1] = word_xor(state[rate - 1], word_broadcast(KECCAK_LAST_PADDING));
}

static void hash(keccak_states *states, const keccak_messages *messages)
{
    word *state = (word *)states->words;
    const size_t rate = messages->rate;
    const size_t words = messages->output_words;
    const uint8_t *block = messages->passenger_input;
    absorb_messages(state, messages, &block);
    for (size_t done = 0; done < words; done += rate) {
        const size_t span = MIN(rate, words - done);
        next_block(state, messages, &block);
        uint8_t *to[LANES];
        memcpy(to, messages->outputs, sizeof to);
        for (size_t i = 0; i + 1 < span; i += 2)
            scatter_two(to, 8 * (done + i), state + i);
        if (span % 2 != 0)
            scatter_one(to, 8 * (done + span - 1), state[span - 1]);
    }
}

#ifdef IN_LANES
#include "queue.h"
#endif

#endif
