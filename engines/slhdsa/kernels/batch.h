/* Verifying with a signature in each lane (FIPS 205, algorithms 17 and 13).
 *
 * Alone, a signature leaves most lanes idle in T and on its paths. Here those hashes take a lane
 * for each signature, and the chains of all are pooled. Each lane may have another key. */
#ifndef SLHDSA_BATCH_H
#define SLHDSA_BATCH_H

#include "message.h"
#include "trees.h"

#if CTHASH_VECTOR_BYTES > 0
typedef struct batch {
    slhdsa_hasher hasher; /* with the claims' seeds, in their order */
    slhdsa_claim *claims;
    size_t count;
    size_t read; /* bytes of each signature */
} batch;

INLINE slhdsa_hasher with_seeds(const slhdsa_hasher *hasher, const word seeds[SEED_WORDS])
{
    slhdsa_hasher copy = *hasher;
    copy.chain.starts = seeds;
    return copy;
}

/* Points at the next `nodes` of each signature. */
static void take_nodes(batch *it, const uint8_t *parts[LANES], size_t nodes)
{
    for (size_t lane = 0; lane < it->count; lane++)
        parts[lane] = it->claims[lane].signature + it->read;
    it->read += nodes * it->hasher.params->n;
}

static address address_claims(const batch *it, address_type type)
{
    address at = {.type = type};
    for (size_t lane = 0; lane < it->count; lane++)
        place_lane(&at, lane, &it->claims[lane].choice.place);
    return at;
}

static NOINLINE void find_fors_keys(batch *it, node *keys)
{
    const slhdsa_params *params = it->hasher.params;
    address at = address_claims(it, FORS_ROOTS);
    absorber roots;
    absorb_address(&roots, &it->hasher, &at, it->count);
    at.type = FORS_TREE;
    for (size_t tree = 0; tree < params->fors_trees; tree++) {
        const uint8_t *parts[LANES];
        take_nodes(it, parts, 1 + params->fors_height);
        for (size_t lane = 0; lane < it->count; lane++)
            at.index[lane] = ((uint32_t)tree << params->fors_height) +
                             slhdsa_fors_leaf(params, &it->claims[lane].choice, tree);
        climb_from_secrets(&it->hasher, keys, &at, parts, it->count);
        absorb_node(&roots, keys);
    }
    squeeze_node(&roots, keys);
}

/* Takes a lane's worth of chains, by rising digit, to their ends. Each joins when the walk reaches
 * its digit, and all end together. */
static void finish_group(const batch *it, const slhdsa_chain *group, size_t used,
                         const uint8_t *const values[LANES], node ends[MAX_CHAINS])
{
    const size_t words = node_words(&it->hasher);
    word seeds[SEED_WORDS] = {0};
    const slhdsa_hasher hasher = with_seeds(&it->hasher, seeds);
    address at = {.type = WOTS_HASH};
    node value = {0};
    for (size_t lane = 0; lane < used; lane++) {
        const slhdsa_claim *claim = &it->claims[group[lane].tree];
        place_lane(&at, lane, &claim->choice.place);
        at.chain[lane] = group[lane].index;
        seed_lane(seeds, lane, claim->hasher, false);
    }
    for (size_t joined = 0; joined < used;) {
        const uint32_t digit = group[joined].digit;
        for (; joined < used && group[joined].digit == digit; joined++)
            load_lane(&value, joined,
                      values[group[joined].tree] + group[joined].index * hasher.params->n, words);
        const uint32_t until = joined < used ? group[joined].digit : LAST_DIGIT;
        at.step = every_lane(digit);
        if (until > digit)
            hash_chain(&hasher, &value, &at, until - digit, joined);
    }
    for (size_t lane = 0; lane < used; lane++) {
        for (size_t i = 0; i < words; i++)
            ends[group[lane].index].words[i][group[lane].tree] = value.words[i][lane];
    }
}

/* Replaces each node by the WOTS+ key that the signature's next part gives for it. */
static NOINLINE void find_wots_keys(batch *it, node *nodes, node ends[MAX_CHAINS])
{
    const slhdsa_params *params = it->hasher.params;
    const size_t total = it->count * params->chains;
    uint8_t messages[LANES * MAX_N] = {0};
    slhdsa_chain chains[LANES * MAX_CHAINS];
    const uint8_t *values[LANES];
    take_nodes(it, values, params->chains);
    for (size_t lane = 0; lane < it->count; lane++)
        store_lane(messages + lane * params->n, nodes, lane, node_words(&it->hasher));
    slhdsa_list_chains(chains, params, messages, it->count, 0, params->chains);
    for (size_t first = 0; first < total; first += LANES)
        finish_group(it, chains + first, MIN(LANES, total - first), values, ends);

    const address at = address_claims(it, WOTS_PK);
    absorber hash;
    absorb_address(&hash, &it->hasher, &at, it->count);
    for (size_t i = 0; i < params->chains; i++)
        absorb_node(&hash, &ends[i]);
    squeeze_node(&hash, nodes);
}

static void find_roots(slhdsa_claim *claims, size_t count)
{
    word seeds[SEED_WORDS] = {0};
    batch it = {with_seeds(claims->hasher, seeds), claims, count, 0};
    const slhdsa_params *params = it.hasher.params;
    for (size_t lane = 0; lane < count; lane++)
        seed_lane(seeds, lane, claims[lane].hasher, true);

    node nodes = {0}, ends[MAX_CHAINS] = {0};
    find_fors_keys(&it, &nodes);
    for (size_t layer = 0; layer < params->layers; layer++) {
        find_wots_keys(&it, &nodes, ends);
        const uint8_t *paths[LANES];
        take_nodes(&it, paths, params->xmss_height);
        address at = address_claims(&it, TREE);
        at.index = at.pair;
        at.pair = every_lane(0);
        climb_paths(&it.hasher, &nodes, &at, paths, 0, params->xmss_height, count);
        for (size_t lane = 0; lane < count; lane++)
            claims[lane].choice.place = place_above(params, claims[lane].choice.place);
    }
    for (size_t lane = 0; lane < count; lane++)
        store_lane(claims[lane].root, &nodes, lane, node_words(&it.hasher));
}
#else
#define find_roots NULL
#endif

#define KERNELS                                                                                    \
    {                                                                                              \
        LANES, grow_trees, sign_chains, finish_chains, climb_fors, find_roots                      \
    }

#endif
