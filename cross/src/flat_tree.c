#include "flat_tree.h"

_Static_assert((int)FLAT_GROUPS == (int)LONG_INPUTS, "the groups are hashed side by side");

static size_t group_start(const cross_params *params, size_t group)
{
    return group * (params->t / FLAT_GROUPS) + MIN(group, params->t % FLAT_GROUPS);
}

static size_t group_size(const cross_params *params, size_t group)
{
    return group_start(params, group + 1) - group_start(params, group);
}

void cross_flat_tree_grow(cross_batch *batch, uint8_t *seeds, const uint8_t *root_seed,
                          const uint8_t *salt)
{
    const cross_params *params = batch->params;
    const size_t size = params->seed_bytes;

    /* The group seeds wait in `seeds`: all four are queued before any output replaces them. */
    cross_batch_start(batch, 3 * size, FLAT_GROUPS * size);
    batch_push_seed(batch, root_seed, salt, size, 0, seeds);
    cross_batch_flush(batch);

    /* Every lane yields as many seeds as the largest group has; then the gaps are closed. */
    const size_t stride = group_size(params, 0) * size;
    cross_batch_start(batch, 3 * size, stride);
    for (size_t group = 0; group < FLAT_GROUPS; group++)
        batch_push_seed(batch, seeds + group * size, salt, size, group + 1, seeds + group * stride);
    cross_batch_flush(batch);
    for (size_t group = 1; group < FLAT_GROUPS; group++)
        memmove(seeds + group_start(params, group) * size, seeds + group * stride,
                group_size(params, group) * size);
}

void cross_flat_tree_root(cross_batch *batch, uint8_t *root, const uint8_t *cmt0)
{
    const cross_params *params = batch->params;
    const size_t size = params->set.digest_bytes;
    const uint8_t *groups[FLAT_GROUPS];
    size_t lengths[FLAT_GROUPS];
    for (size_t group = 0; group < FLAT_GROUPS; group++) {
        groups[group] = cmt0 + group_start(params, group) * size;
        lengths[group] = group_size(params, group) * size;
    }
    uint8_t digests[FLAT_GROUPS * CROSS_MAX_DIGEST_BYTES];
    cross_batch_hash_long(batch, digests, groups, lengths);

    cross_xof xof;
    cross_xof_init(&xof, params, batch->backend);
    cross_xof_absorb(&xof, digests, FLAT_GROUPS * size);
    cross_xof_digest(&xof, root);
}
