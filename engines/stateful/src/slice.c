#include "slice.h"

#include <stdatomic.h>

#include "hash/secrets.h"

/* The leaves of a subtree of this height fill the widest back end's lanes. */
enum { BATCH_HEIGHT = 4, MAX_BATCH = 1 << BATCH_HEIGHT };

typedef struct builder {
    slice *slice;
    const family *family;
    const kernels *kernels;
    tree tree;
    uint32_t first_leaf; /* the slice's, in the tree */

    /* Tasks share out whole subtrees of this height. */
    unsigned unit_height;
    atomic_uint next_unit;
    uint32_t end_unit;
} builder;

/* Where a node is kept. Below the rows, that is in `waiting`, until its right sibling comes. */
static uint8_t *place(const builder *b, uint8_t *waiting, unsigned height, uint32_t index)
{
    if (height < b->slice->low)
        return waiting + height * b->tree.n;
    return slice_node(b->slice, b->tree.n, height, index);
}

/* Stores a node, and each of its ancestors up to `ceiling` that it completes. */
static void push(const builder *b, uint8_t *waiting, const uint8_t *start, unsigned height,
                 uint32_t index, unsigned ceiling)
{
    const tree *t = &b->tree;
    uint8_t node[MAX_N];
    memcpy(node, start, t->n);
    for (; height < ceiling && index % 2 == 1; height++, index /= 2) {
        if (height >= b->slice->low)
            memcpy(place(b, waiting, height, index), node, t->n);
        b->family->join(t, node, place(b, waiting, height, index - 1), node, height,
                        (b->first_leaf >> (height + 1)) + index / 2);
    }
    memcpy(place(b, waiting, height, index), node, t->n);
}

/* Its chains fill the lanes, so it costs little more than one leaf of a full batch. */
static NOINLINE void make_lone_leaf(const builder *b, uint8_t *leaf, uint32_t q)
{
    uint8_t ends[MAX_CHAINS_BYTES];
    b->kernels->chains(&b->tree, ends, q, NULL, NULL);
    b->family->leaf_of_ends(&b->tree, leaf, ends, q);
}

static void add_leaves(const builder *b, uint8_t *waiting, uint32_t first, uint32_t end,
                       unsigned ceiling)
{
    const size_t n = b->tree.n;
    uint8_t leaves[MAX_BATCH * MAX_N];
    while (first < end) {
        size_t count = MIN(b->kernels->lanes, end - first);
        if (4 * count >= 3 * b->kernels->lanes) {
            b->kernels->leaves(&b->tree, leaves, b->first_leaf + first, count);
        } else {
            count = 1;
            make_lone_leaf(b, leaves, b->first_leaf + first);
        }
        /* A leaf is the hash of a one-time public key. */
        ct_declassify(leaves, count * n);
        for (size_t i = 0; i < count; i++)
            push(b, waiting, leaves + i * n, 0, first++, ceiling);
    }
}

/* A unit's root is in a stored row, and no task writes above it. */
static NOINLINE void build_units(builder *b)
{
    const unsigned height = b->unit_height;
    uint8_t waiting[MAX_HEIGHT * MAX_N];
    for (uint32_t unit; (unit = atomic_fetch_add(&b->next_unit, 1)) < b->end_unit;)
        add_leaves(b, waiting, unit << height, (unit + 1) << height, height);
}

static void run_task(void *argument, size_t task)
{
    (void)task;
    build_units(argument);
    cthash_wipe_stack_bytes(KERNEL_STACK_BYTES);
}

/* Builds up to the end of the last whole unit before leaf `end`, if there are units to share. */
static void grow_in_tasks(builder *b, uint32_t end, const engine_options *options)
{
    slice *s = b->slice;
    const unsigned height = b->unit_height = MAX(s->low, (unsigned)BATCH_HEIGHT);
    const uint32_t first_unit = CEIL_DIV(s->built, (uint32_t)1 << height);
    b->end_unit = end >> height;
    if (height >= s->high || b->end_unit < first_unit + 2)
        return;
    add_leaves(b, s->nodes, s->built, first_unit << height, s->high);

    atomic_init(&b->next_unit, first_unit);
    const size_t tasks = MIN(options->threads, b->end_unit - first_unit);
    options->parallel_for(options->context, tasks, run_task, b);
    for (uint32_t unit = first_unit; unit < b->end_unit; unit++)
        push(b, s->nodes, slice_node(s, b->tree.n, height, unit), height, unit, s->high);
    s->built = b->end_unit << height;
}

void stateful_slice_grow(slice *s, uint32_t leaves, const secret_key *key, unsigned level,
                         const engine_options *options)
{
    const unsigned above = key->params.heights[level] - s->high;
    builder b = {.slice = s,
                 .family = key->family,
                 .kernels = key->family->kernels(key->backend),
                 .first_leaf = (uint32_t)bits_below(s->number, above) << s->high};
    key->family->open_tree(&b.tree, key, level, s->number >> above);
    if (options->threads > 1)
        grow_in_tasks(&b, leaves, options);
    add_leaves(&b, s->nodes, s->built, leaves, s->high);
    s->built = leaves;
}
