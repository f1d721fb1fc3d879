/* Nodes and addresses in lanes. Before including this, define
 *
 *   word, LANES, lane_numbers()     the hash family's lanes
 *   WORD_BYTES, load_word(bytes), store_word(bytes, number)
 *   SHARES                          2 if secrets may be masked, or else 1
 *   SEED_WORDS                      that a lane needs of its key's PK.seed */
#ifndef SLHDSA_NODES_H
#define SLHDSA_NODES_H

#include "kernels.h"

/* Whatever n is, a chain of SHA-256 works on a whole digest. */
enum { NODE_WORDS = SHA2_256 / WORD_BYTES };

/* Only the first n bytes count. */
typedef struct node {
    word words[NODE_WORDS];
} node;

/* Without masks, only the first share counts. */
typedef struct secret {
    node shares[SHARES];
} secret;

/* Each field is a number of 32 bits. FIPS 205 gives the last two their meanings by the type. */
typedef struct address {
    word layer, tree_high, tree_low, pair;
    union {
        word chain, height;
    };
    union {
        word step, index;
    };
    address_type type;
} address;

INLINE size_t node_words(const slhdsa_hasher *hasher)
{
    return hasher->params->n / WORD_BYTES;
}

INLINE word every_lane(uint32_t number)
{
    return (word){0} + number;
}

INLINE void load_lane(node *to, size_t lane, const uint8_t *bytes, size_t words)
{
    for (size_t i = 0; i < words; i++)
        to->words[i][lane] = load_word(bytes + i * WORD_BYTES);
}

INLINE void store_lane(uint8_t *bytes, const node *from, size_t lane, size_t words)
{
    for (size_t i = 0; i < words; i++)
        store_word(bytes + i * WORD_BYTES, from->words[i][lane]);
}

INLINE void load_every_lane(node *to, const uint8_t *bytes, size_t words)
{
    UNROLL
    for (size_t i = 0; i < NODE_WORDS; i++)
        to->words[i] = (word){0} + (i < words ? load_word(bytes + i * WORD_BYTES) : 0);
}

INLINE void place_every_lane(address *at, const slhdsa_place *place)
{
    at->layer = every_lane(place->layer);
    at->tree_high = every_lane((uint32_t)(place->tree >> 32));
    at->tree_low = every_lane((uint32_t)place->tree);
    at->pair = every_lane(place->leaf);
    at->chain = at->step = every_lane(0);
}

INLINE void place_lane(address *at, size_t lane, const slhdsa_place *place)
{
    at->layer[lane] = place->layer;
    at->tree_high[lane] = (uint32_t)(place->tree >> 32);
    at->tree_low[lane] = (uint32_t)place->tree;
    at->pair[lane] = place->leaf;
}

/* NULL unless each lane has its own key. */
INLINE const word *seeds_of(const slhdsa_hasher *hasher)
{
#if CTHASH_VECTOR_BYTES > 0
    return hasher->chain.starts;
#else
    (void)hasher;
    return NULL;
#endif
}

/* What each family then defines. `used` is the number of lanes that matter, from the first. */

/* Gives a lane that key. Unless `whole`, it is fit only for chains. */
INLINE void seed_lane(word seeds[SEED_WORDS], size_t lane, const slhdsa_hasher *key, bool whole);

/* F, `steps` >= 1 times, with the last word of the address counting up. */
static void hash_chain(const slhdsa_hasher *hasher, node *value, const address *at, size_t steps,
                       size_t used);
/* The same, masked if the hasher is. */
static void hash_secret_chain(const slhdsa_hasher *hasher, secret *value, const address *at,
                              size_t steps, size_t used);

/* H or T, one node at a time. */
typedef struct absorber absorber;
static void absorb_address(absorber *it, const slhdsa_hasher *hasher, const address *at,
                           size_t used);
static void absorb_node(absorber *it, const node *input);
static void squeeze_node(absorber *it, node *output);

#endif
