/* The stored rows of a tree or a subtree. It is built leaf by leaf from the left, and the work can
 * stop and go on at any leaf. */
#ifndef STATEFUL_SLICE_H
#define STATEFUL_SLICE_H

#include "engine/options.h"
#include "family.h"

typedef struct slice {
    unsigned low;  /* the lowest row that is kept; leaves have height 0 */
    unsigned high; /* the height of its root */
    /* Which subtree of that height this is, among those of all trees of its level. */
    uint64_t number;
    uint32_t built; /* leaves so far */
    /* First, for each height below `low`, the last left child. Then the rows, from the root down.
     */
    uint8_t *nodes;
} slice;

INLINE uint32_t slice_leaves(const slice *s)
{
    return (uint32_t)1 << s->high;
}

INLINE size_t slice_nodes(const slice *s)
{
    return s->low + ((size_t)2 << (s->high - s->low)) - 1;
}

/* `height` is from `low` to `high`, and `index` counts within the slice. */
INLINE uint8_t *slice_node(const slice *s, size_t n, unsigned height, uint32_t index)
{
    return s->nodes + n * (s->low + ((size_t)1 << (s->high - height)) - 1 + index);
}

INLINE const uint8_t *slice_root(const slice *s, size_t n)
{
    return slice_node(s, n, s->high, 0);
}

/* Builds on until there are `leaves`. Leaves secrets on this thread's stack, but on no other. */
void stateful_slice_grow(slice *s, uint32_t leaves, const secret_key *key, unsigned level,
                         const engine_options *options);

#endif
