/* Winternitz chains in lanes, and the order in which those of one leaf take their turns. */
#ifndef STATEFUL_LANES_CHAINS_H
#define STATEFUL_LANES_CHAINS_H

#include "hashing.h"

/* A chain in each lane. A scheme's workspace starts with one. */
typedef struct walker {
    lanes32 value[MAX_VALUE_WORDS];
    lanes32 q;
    lanes32 chain;
    lanes32 position;
    lane_hasher hasher;
} walker;

typedef struct chain_rules {
    /* Sets `value` to the chain's secret. */
    void (*start)(walker *w);
    /* Moves `value` and `position` on by one step or more. */
    void (*advance)(walker *w, unsigned steps);
} chain_rules;

INLINE void walker_open(walker *w, const tree *t, lanes32 q, size_t used)
{
    memset(w->value, 0, sizeof w->value);
    w->q = q;
    w->chain = w->position = broadcast32(0);
    lanes_open(&w->hasher, t, used);
}

INLINE void walk_whole_chain(walker *w, chain_rules rules, unsigned chain)
{
    w->chain = broadcast32(chain);
    w->position = broadcast32(0);
    rules.start(w);
    rules.advance(w, last_digit(w->hasher.tree->width));
}

/* Lists the chains by falling length, so that those which share a turn end at about one time. */
static inline void sort_chains_vartime(const tree *t, uint16_t *order, const uint8_t *steps)
{
    uint16_t next[256] = {0};
    for (unsigned i = 0; i < t->chains; i++)
        next[steps[i]]++;
    for (unsigned length = last_digit(t->width) + 1, longer = 0; length-- > 0;) {
        const unsigned count = next[length];
        next[length] = (uint16_t)longer;
        longer += count;
    }
    for (unsigned i = 0; i < t->chains; i++)
        order[next[steps[i]]++] = (uint16_t)i;
}

/* kernels.chains. The lengths are public: anyone can work them out from the signature. */
INLINE void walk_chains(walker *w, chain_rules rules, uint8_t *values, const uint8_t *digest,
                        const uint8_t *signature)
{
    lane_hasher *h = &w->hasher;
    const tree *t = h->tree;
    const unsigned last = last_digit(t->width), checksum = digest ? checksum_of(t, digest) : 0;
    uint8_t steps[MAX_CHAINS] = {0};
    uint16_t order[MAX_CHAINS] = {0};
    for (unsigned i = 0; i < t->chains; i++) {
        const unsigned digit = digest ? chain_digit(t, digest, checksum, i) : last;
        steps[i] = (uint8_t)(signature ? last - digit : digit);
    }
    sort_chains_vartime(t, order, steps);

    for (size_t first = 0; first < t->chains; first += LANES32) {
        const uint16_t *turn = order + first;
        h->used = MIN((size_t)LANES32, t->chains - first);
        for (size_t lane = 0; lane < h->used; lane++) {
            w->chain[lane] = turn[lane];
            w->position[lane] = signature ? last - steps[turn[lane]] : 0;
            if (signature)
                load_lane(w->value, lane, signature + turn[lane] * t->n, h->value_words);
        }
        if (!signature)
            rules.start(w);
        for (unsigned taken = 0; h->used > 0; h->used--) {
            const unsigned shortest = turn[h->used - 1];
            if (steps[shortest] > taken)
                rules.advance(w, steps[shortest] - taken);
            taken = steps[shortest];
            store_lane(values + shortest * t->n, w->value, h->used - 1, h->value_words);
        }
    }
}

#endif
