/* XMSS and FORS trees in lanes (FIPS 205, sections 6 and 8).
 *
 * Trees of one height stand side by side as a forest, whose nodes at each height are numbered from
 * left to right. A row is as many neighbours as there are lanes, and two rows make one row of
 * parents. So the lanes stay full to the roots of a forest, and with one lane this is the usual
 * depth-first walk with a stack. */
#ifndef SLHDSA_TREES_H
#define SLHDSA_TREES_H

#include "wots.h"

typedef struct forest {
    const slhdsa_hasher *hasher;
    tree_kind kind;
    const slhdsa_tree *trees;
    size_t count;
    size_t height;
} forest;

/* The row that starts at node `first` of those at `height`. */
typedef struct row {
    size_t height;
    size_t first;
} row;

INLINE size_t height_of(const slhdsa_params *params, tree_kind kind)
{
    if (kind == FORS)
        return params->fors_height;
    if (kind == XMSS)
        return params->xmss_height;
    return kind == TWIG ? twig_height(params) : crown_height(params);
}

/* A row's height in the whole tree. */
INLINE size_t true_height(const forest *it, row here)
{
    return here.height + (it->kind == CROWN ? twig_height(it->hasher->params) : 0);
}

INLINE size_t nodes_from(const forest *it, row here)
{
    return (it->count << (it->height - here.height)) - here.first;
}

INLINE size_t lanes_used(const forest *it, row here)
{
    return MIN(LANES, nodes_from(it, here));
}

static void address_row(address *at, const forest *it, row here)
{
    const size_t shift = it->height - here.height;
    const size_t mask = ((size_t)1 << shift) - 1;
    const slhdsa_tree *tree = &it->trees[here.first >> shift];
    place_every_lane(at, &tree->place);
    at->index = lane_numbers() + (uint32_t)((tree->number << shift) + (here.first & mask));
    /* Lanes in later trees. The numbers of FORS trees run on, and they share a place. */
    for (size_t lane = mask + 1; it->kind != FORS && lane < lanes_used(it, here); lane++) {
        place_lane(at, lane, &tree[lane >> shift].place);
        at->index[lane] = (uint32_t)((tree[lane >> shift].number << shift) + (lane & mask));
    }
    at->height = every_lane((uint32_t)true_height(it, here));
    at->type = it->kind == FORS ? FORS_TREE : TREE;
    if (it->kind != FORS)
        at->pair = every_lane(0);
}

/* The trees of a row's first and last nodes. */
INLINE const slhdsa_tree *first_tree(const forest *it, row here)
{
    return it->trees + (here.first >> (it->height - here.height));
}

INLINE const slhdsa_tree *last_tree(const forest *it, row here)
{
    return first_tree(it, (row){here.height, here.first + lanes_used(it, here) - 1});
}

/* The lane of a tree's node `index` at the row's height. LANES or more if it is in another row. */
INLINE size_t lane_of(const forest *it, row here, const slhdsa_tree *tree, size_t index)
{
    return ((size_t)(tree - it->trees) << (it->height - here.height)) + index - here.first;
}

static NOINLINE void fors_leaves(const forest *it, row here, node *leaves)
{
    const slhdsa_hasher *hasher = it->hasher;
    const size_t used = lanes_used(it, here);
    address at;
    secret value;
    address_row(&at, it, here);
    at.type = FORS_PRF;
    derive_secret(hasher, &value, &at, used);
    const slhdsa_tree *last = last_tree(it, here);
    for (const slhdsa_tree *tree = first_tree(it, here); tree <= last; tree++) {
        const size_t lane = lane_of(it, here, tree, tree->chosen);
        if (lane < LANES)
            reveal_lane(hasher, tree->path - hasher->params->n, &value, lane);
    }
    at.type = FORS_TREE;
    hash_secret_chain(hasher, &value, &at, 1, used);
    *leaves = *reveal(hasher, &value);
}

static NOINLINE void xmss_leaves(const forest *it, row here, node *leaves)
{
    address at;
    address_row(&at, it, here);
    at.pair = at.index;
    wots_public_keys(it->hasher, leaves, &at, lanes_used(it, here));
}

INLINE void crown_leaves(const forest *it, row here, node *leaves)
{
    for (size_t lane = 0; lane < lanes_used(it, here); lane++) {
        const size_t leaf = here.first + lane;
        const size_t within = leaf & (((size_t)1 << it->height) - 1);
        load_lane(leaves, lane,
                  it->trees[leaf >> it->height].leaves + within * it->hasher->params->n,
                  node_words(it->hasher));
    }
}

/* Copies out the row's nodes that are roots, or are on a path. */
static void keep_results(const forest *it, row here, const node *nodes)
{
    const bool top = here.height == it->height;
    const size_t height = true_height(it, here);
    const slhdsa_tree *last = last_tree(it, here);
    for (const slhdsa_tree *tree = first_tree(it, here); tree <= last; tree++) {
        const size_t lane = lane_of(it, here, tree, top ? 0 : (tree->chosen >> height) ^ 1);
        uint8_t *result = top ? tree->root : tree->path;
        if (lane < LANES && result != NULL)
            store_lane(result + (top ? 0 : height * it->hasher->params->n), nodes, lane,
                       node_words(it->hasher));
    }
}

/* The even or the odd lanes of `low`, then those of `high`. */
INLINE word every_other(word low, word high, unsigned odd)
{
#if CTHASH_VECTOR_BYTES == 0
    return odd ? high : low;
#elif defined(__clang__)
    word picked = {0};
    UNROLL_FULLY
    for (size_t lane = 0; lane < LANES; lane++)
        picked[lane] = (2 * lane < LANES ? low : high)[(2 * lane + odd) % LANES];
    return picked;
#else
    return __builtin_shuffle(low, high, 2 * lane_numbers() + odd);
#endif
}

static NOINLINE void hash_pair(const slhdsa_hasher *hasher, node *parent, const address *at,
                               const node children[2], size_t used)
{
    absorber hash;
    absorb_address(&hash, hasher, at, used);
    absorb_node(&hash, &children[0]);
    absorb_node(&hash, &children[1]);
    squeeze_node(&hash, parent);
}

/* Makes the row `here` from the two below it, in place of the second. */
static NOINLINE void join_rows(const forest *it, row here, const node *low, node *high)
{
    address at;
    node children[2];
    for (size_t i = 0; i < node_words(it->hasher); i++) {
        children[0].words[i] = every_other(low->words[i], high->words[i], 0);
        children[1].words[i] = every_other(low->words[i], high->words[i], 1);
    }
    address_row(&at, it, here);
    hash_pair(it->hasher, high, &at, children, lanes_used(it, here));
}

/* Algorithms 9 and 15, for every node. */
static void grow_trees(const slhdsa_hasher *hasher, tree_kind kind, const slhdsa_tree *trees,
                       size_t count)
{
    const forest it = {hasher, kind, trees, count, height_of(hasher->params, kind)};
    node waiting[MAX_FORS_HEIGHT];
    node nodes = {0};
    for (size_t first = 0; first < count << it.height; first += LANES) {
        row here = {0, first};
        if (kind == FORS)
            fors_leaves(&it, here, &nodes);
        else if (kind == CROWN)
            crown_leaves(&it, here, &nodes);
        else
            xmss_leaves(&it, here, &nodes);
        keep_results(&it, here, &nodes);

        while (here.height < it.height) {
            const bool second = here.first / LANES % 2 != 0;
            if (!second && nodes_from(&it, here) > LANES) {
                waiting[here.height] = nodes;
                break;
            }
            /* A last row without a partner makes half a row of parents. */
            const node *low = second ? &waiting[here.height] : &nodes;
            here = (row){here.height + 1, here.first / LANES / 2 * LANES};
            join_rows(&it, here, low, &nodes);
            keep_results(&it, here, &nodes);
        }
    }
}

/* Takes the nodes at `at` up their paths, each of which starts at node `first` of its part. */
static void climb_paths(const slhdsa_hasher *hasher, node *own, address *at,
                        const uint8_t *const parts[LANES], size_t first, size_t length, size_t used)
{
    const size_t words = node_words(hasher);
    node children[2] = {0};
    for (size_t next = first; next < first + length; next++) {
        for (size_t lane = 0; lane < used; lane++)
            load_lane(&children[1], lane, parts[lane] + next * hasher->params->n, words);
        const word on_the_right = -(at->index & 1);
        for (size_t i = 0; i < words; i++) {
            const word swap = (own->words[i] ^ children[1].words[i]) & on_the_right;
            children[0].words[i] = own->words[i] ^ swap;
            children[1].words[i] ^= swap;
        }
        at->height += 1;
        at->index >>= 1;
        hash_pair(hasher, own, at, children, used);
    }
}

/* Algorithm 17, steps 3 to 19, from the leaves at `at`. */
static void climb_from_secrets(const slhdsa_hasher *hasher, node *roots, address *at,
                               const uint8_t *const parts[LANES], size_t used)
{
    for (size_t lane = 0; lane < used; lane++)
        load_lane(roots, lane, parts[lane], node_words(hasher));
    at->height = every_lane(0);
    hash_chain(hasher, roots, at, 1, used);
    climb_paths(hasher, roots, at, parts, 1, hasher->params->fors_height, used);
}

/* With a tree in each lane. */
static void climb_fors(const slhdsa_hasher *hasher, const slhdsa_tree *trees, size_t count,
                       const uint8_t *parts)
{
    const slhdsa_params *params = hasher->params;
    for (size_t first = 0; first < count; first += LANES) {
        const size_t used = MIN(LANES, count - first);
        const uint8_t *own_parts[LANES];
        address at = {.type = FORS_TREE};
        node roots = {0};
        place_every_lane(&at, &trees->place);
        for (size_t lane = 0; lane < used; lane++) {
            const slhdsa_tree *tree = &trees[first + lane];
            at.index[lane] = (tree->number << params->fors_height) + tree->chosen;
            own_parts[lane] = parts + (first + lane) * fors_tree_bytes(params);
        }
        climb_from_secrets(hasher, &roots, &at, own_parts, used);
        for (size_t lane = 0; lane < used; lane++)
            store_lane(trees[first + lane].root, &roots, lane, node_words(hasher));
    }
}

#endif
