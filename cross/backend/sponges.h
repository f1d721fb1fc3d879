/* The two functions of cross_sponges, for any number of lanes. Before including this, define what
 * keccak.h needs, and the moves between byte strings and one or two state words:
 *
 *   word gather_one(inputs, offset)             void gather_two(pair, inputs, offset)
 *   void scatter_one(outputs, offset, word)     void scatter_two(outputs, offset, pair) */
#ifndef CROSS_SPONGES_H
#define CROSS_SPONGES_H

#include "keccak.h"
#include "xof.h"

enum { LANES = sizeof(word) / 8 };

static NOINLINE void permute(word *state)
{
    keccak_permute(state);
}

static void absorb(keccak_lanes *states, size_t rate, const uint8_t *const inputs[], size_t words)
{
    word *state = (word *)states->words;
    const uint8_t *from[LANES];
    memcpy(from, inputs, sizeof from);

    /* With the barrier, these stay 25 stores; as a memset they would take several times as long. */
    for (size_t i = 0; i < KECCAK_WORDS; i += 5) {
        state[i] = state[i + 1] = state[i + 2] = state[i + 3] = state[i + 4] = word_broadcast(0);
        end_of_plane();
    }
    for (size_t done = 0; done < words; done += rate) {
        const size_t span = MIN(rate, words - done);
        if (done > 0)
            permute(state);
        for (size_t i = 0; i + 1 < span; i += 2) {
            word pair[2];
            gather_two(pair, from, 8 * (done + i));
            state[i] = word_xor(state[i], pair[0]);
            state[i + 1] = word_xor(state[i + 1], pair[1]);
        }
        if (span % 2 != 0)
            state[span - 1] = word_xor(state[span - 1], gather_one(from, 8 * (done + span - 1)));
    }
}

static void squeeze(keccak_lanes *states, size_t rate, uint8_t *const outputs[], size_t words)
{
    word *state = (word *)states->words;
    uint8_t *to[LANES];
    memcpy(to, outputs, sizeof to);

    state[rate - 1] = word_xor(state[rate - 1], word_broadcast(SHAKE_LAST_PADDING));
    for (size_t done = 0; done < words; done += rate) {
        const size_t span = MIN(rate, words - done);
        permute(state);
        for (size_t i = 0; i + 1 < span; i += 2)
            scatter_two(to, 8 * (done + i), state + i);
        if (span % 2 != 0)
            scatter_one(to, 8 * (done + span - 1), state[span - 1]);
    }
}

#endif
