/* The shapes of the two kinds of tree, for tree.h, which stores them, and stream/walk.h. */
#ifndef CROSS_TREE_SHAPE_H
#define CROSS_TREE_SHAPE_H

#include "params.h"

enum { MAX_LEVELS = FIXED_OR(FIXED_ROUNDS, MAX_ROUNDS) > 256 ? 11 : 9, FLAT_GROUPS = 4 };

/* Of the `count` > 1 rounds below a node, those below its left child: the largest power of two
 * below `count`. */
INLINE size_t left_rounds(size_t count)
{
    size_t mask = count - 1;
    for (unsigned shift = 1; shift < 16; shift *= 2)
        mask |= mask >> shift;
    return (mask + 1) / 2;
}

/* The rounds of a flat tree's groups. */
INLINE size_t group_start(const cross_params *params, size_t group)
{
    return group * (params->t / FLAT_GROUPS) + MIN(group, params->t % FLAT_GROUPS);
}

INLINE size_t group_size(const cross_params *params, size_t group)
{
    return group_start(params, group + 1) - group_start(params, group);
}

/* `path` runs by rising node; `proof` runs by falling node, except in flat trees. */
INLINE bool proof_rises(const cross_params *params)
{
    return params->flat_trees;
}

/* The entry of `proof` for the node at an entry of `path`, and the other way round. */
INLINE size_t proof_entry(const cross_params *params, size_t cover_size, size_t entry)
{
    return proof_rises(params) ? entry : cover_size - 1 - entry;
}

/* For the unused entries of `path` and `proof`. */
INLINE bool all_zero(const uint8_t *bytes, size_t length)
{
    uint8_t bits = 0;
    for (size_t i = 0; i < length; i++)
        bits |= bytes[i];
    return bits == 0;
}

#endif
