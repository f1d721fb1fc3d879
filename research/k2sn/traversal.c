/* The traversal of Buchmann, Dahmen and Schneider, which the paper signs with, and liboqs's XMSS
 * too. A left node of a path is the parent of two nodes of earlier paths. A right one is computed
 * ahead, a few leaves with each signature. */
#include "internal.h"

#include <limits.h>
#include <stdlib.h>

/* Computes one node. Bit l of `done` says that stack[l] holds a subtree of that level. */
typedef struct treehash {
    bool running;
    uint32_t first_leaf;
    uint32_t done;
    k2sn_node stack[K2SN_MAX_HEIGHT];
} treehash;

struct k2sn_traversal {
    const struct swifft *swifft;
    k2sn_seeds seeds;
    unsigned height;
    unsigned built_height;
    uint32_t index;
    k2sn_node path[K2SN_MAX_HEIGHT];
    k2sn_node kept[K2SN_MAX_HEIGHT];
    treehash ahead[K2SN_MAX_HEIGHT]; /* that of level l ends in its stack[l] */
};

k2sn_traversal *k2sn_traversal_new(const k2sn_tree *tree)
{
    k2sn_traversal *state = calloc(1, sizeof *state);

    if (state == NULL)
        return NULL;
    state->swifft = tree->swifft;
    state->seeds = tree->public_key.seeds;
    state->height = tree->height;
    state->built_height = tree->built_height;
    tree_path(state->path, tree, 0);
    for (unsigned level = 0; level + 2 <= tree->built_height; level++)
        state->ahead[level].stack[level] = *tree_node(tree, level, 3);
    return state;
}

static unsigned trailing_zeros(uint32_t number)
{
    return (unsigned)__builtin_ctz(number);
}

/* From the path of leaf `index - 1` to that of `index`. */
static void next_path(hasher *it, k2sn_traversal *state, const uint8_t *seed, uint32_t index)
{
    const unsigned turn = trailing_zeros(index); /* the level that gets a left node */

    state->kept[turn] = state->path[turn];
    state->path[turn] = turn == 0
                            ? one_time_leaf(it, seed, index - 1)
                            : hasher_parent(it, &state->path[turn - 1], &state->kept[turn - 1],
                                            turn, (index >> turn) - 1);
    for (unsigned level = 0; level < turn; level++) {
        treehash *ahead = &state->ahead[level];
        state->path[level] = ahead->stack[level];
        ahead->first_leaf = index + (3U << level);
        ahead->done = 0;
        ahead->running = ahead->first_leaf >> state->built_height == 0;
    }
}

/* Adds one leaf to the computation whose lowest subtree is lowest. */
static void work_ahead(hasher *it, k2sn_traversal *state, const uint8_t *seed)
{
    unsigned lowest = UINT_MAX;
    unsigned goal = 0;

    for (unsigned level = 0; level < state->built_height; level++) {
        const unsigned tail = trailing_zeros(state->ahead[level].done | 1U << level);
        if (state->ahead[level].running && tail < lowest) {
            lowest = tail;
            goal = level;
        }
    }
    if (lowest == UINT_MAX)
        return;

    treehash *ahead = &state->ahead[goal];
    const uint32_t leaf = ahead->first_leaf + ahead->done;
    k2sn_node node = one_time_leaf(it, seed, leaf);
    unsigned level = 0;
    for (; ahead->done >> level & 1; level++)
        node = hasher_parent(it, &ahead->stack[level], &node, level + 1, leaf >> (level + 1));
    ahead->stack[level] = node;
    ahead->done++;
    ahead->running = level < goal;
}

bool k2sn_sign_next(uint8_t *signature, k2sn_traversal *traversal,
                    const uint8_t seed[K2SN_SEED_BYTES], const uint8_t *message,
                    size_t message_length)
{
    const uint32_t leaves = 1U << traversal->built_height;

    if (traversal->index == leaves)
        return false;

    hasher it = hasher_open(traversal->swifft, &traversal->seeds);
    tree_sign(&it, signature, seed, traversal->index, traversal->path, traversal->height, message,
              message_length);
    if (++traversal->index < leaves) {
        next_path(&it, traversal, seed, traversal->index);
        /* The top two levels need no work, and each other one needs half a leaf. */
        for (unsigned step = 0; step < (traversal->built_height - 1) / 2; step++)
            work_ahead(&it, traversal, seed);
    }
    return hasher_close(&it);
}
