/* WOTS+ in lanes (FIPS 205, section 5). */
#ifndef SLHDSA_WOTS_H
#define SLHDSA_WOTS_H

#include "secrets.h"

/* Algorithm 6, with a key pair in each lane. Changes the address past its pair. */
static NOINLINE void wots_public_keys(const slhdsa_hasher *hasher, node *keys, address *at,
                                      size_t used)
{
    absorber ends;
    at->type = WOTS_PK;
    at->chain = at->step = every_lane(0);
    absorb_address(&ends, hasher, at, used);
    for (size_t i = 0; i < hasher->params->chains; i++, at->chain += 1) {
        secret value;
        at->type = WOTS_PRF;
        derive_secret(hasher, &value, at, used);
        at->type = WOTS_HASH;
        hash_secret_chain(hasher, &value, at, LAST_DIGIT, used);
        absorb_node(&ends, reveal(hasher, &value));
    }
    squeeze_node(&ends, keys);
}

/* Algorithm 7, with a chain in each lane. Neighbours in the list have almost the same length. */
static void sign_chains(const slhdsa_hasher *hasher, const slhdsa_tree *trees,
                        const slhdsa_chain *chains, size_t count, uint8_t *values)
{
    for (size_t first = 0; first < count; first += LANES) {
        const slhdsa_chain *group = chains + first;
        const size_t used = MIN(LANES, count - first);
        address at = {.type = WOTS_PRF};
        secret value;
        for (size_t lane = 0; lane < used; lane++) {
            place_lane(&at, lane, &trees[group[lane].tree].place);
            at.chain[lane] = group[lane].index;
        }
        derive_secret(hasher, &value, &at, used);
        at.type = WOTS_HASH;
        for (size_t lane = 0; lane < used; lane++) {
            if (group[lane].digit > at.step[0]) {
                hash_secret_chain(hasher, &value, &at, group[lane].digit - at.step[0], used);
                at.step = every_lane(group[lane].digit);
            }
            reveal_lane(hasher, values + group[lane].offset, &value, lane);
        }
    }
}

/* Chains of unequal lengths on their way through the lanes. */
typedef struct walk {
    node value;
    address at;
    uint16_t offsets[LANES];
    size_t used;
    size_t now; /* steps so far */
    /* Bit l of entry t % 16 says that the chain in lane l ends after t steps. */
    uint16_t ending[LAST_DIGIT + 1];
} walk;

INLINE uint16_t *ending_of(walk *it, size_t step)
{
    return &it->ending[(it->now + LAST_DIGIT - step) % (LAST_DIGIT + 1)];
}

INLINE void start_lane(walk *it, size_t lane, const slhdsa_chain *chain, const uint8_t *values,
                       size_t words)
{
    load_lane(&it->value, lane, values + chain->offset, words);
    it->at.chain[lane] = chain->index;
    it->at.step[lane] = chain->digit;
    it->offsets[lane] = chain->offset;
    *ending_of(it, chain->digit) |= (uint16_t)(1U << lane);
}

/* Moves the last lane into one that has ended, since some back ends pay for each lane in use. */
INLINE void close_lane(walk *it, size_t lane, size_t words)
{
    const size_t last = --it->used;
    if (LANES == 1 || lane == last)
        return;
    for (size_t i = 0; i < words; i++)
        it->value.words[i][lane] = it->value.words[i][last];
    it->at.chain[lane] = it->at.chain[last];
    it->at.step[lane] = it->at.step[last];
    it->offsets[lane] = it->offsets[last];
    *ending_of(it, it->at.step[lane]) ^= (uint16_t)(1U << lane | 1U << last);
}

/* Algorithm 8. The longest chains start first, and a lane takes the next as soon as it ends. */
static void finish_chains(const slhdsa_hasher *hasher, const slhdsa_place *place,
                          const slhdsa_chain *chains, size_t count, const uint8_t *values,
                          uint8_t *ends)
{
    const size_t words = node_words(hasher);
    for (; count > 0 && chains[count - 1].digit == LAST_DIGIT; count--)
        memmove(ends + chains[count - 1].offset, values + chains[count - 1].offset,
                hasher->params->n);
    walk it = {.at.type = WOTS_HASH, .used = MIN(LANES, count)};
    place_every_lane(&it.at, place);
    size_t next = 0;
    for (; next < it.used; next++)
        start_lane(&it, next, &chains[next], values, words);

    while (it.used > 0) {
        uint32_t steps = 1;
        while (*ending_of(&it, LAST_DIGIT - steps) == 0)
            steps++;
        hash_chain(hasher, &it.value, &it.at, steps, it.used);
        it.at.step += steps;
        it.now += steps;
        /* From the highest lane down, so that a lane which is moved has not ended. */
        for (uint16_t *ended = ending_of(&it, LAST_DIGIT); *ended != 0;) {
            const size_t lane = LANES == 1 ? 0 : 31 - (size_t)__builtin_clz(*ended);
            *ended ^= (uint16_t)(1U << lane);
            store_lane(ends + it.offsets[lane], &it.value, lane, words);
            if (next < count)
                start_lane(&it, lane, &chains[next++], values, words);
            else
                close_lane(&it, lane, words);
        }
    }
}

#endif
