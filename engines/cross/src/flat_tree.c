#include "flat_tree.h"

/* The caller wipes the stack. */
void cross_flat_tree_grow(const cross_params *params, cthash_batch *batch, uint8_t *seeds,
                          const uint8_t *root_seed, const uint8_t *salt)
{
    const size_t size = params->seed_bytes;
    uint8_t group_seeds[FLAT_GROUPS * MAX_SEED_BYTES];
    xof_start_seeds(batch, size, salt, FLAT_GROUPS * size);
    xof_push(batch, root_seed, 0, group_seeds);
    cthash_batch_flush(batch);

    /* Every lane yields as many seeds as the largest group has; then the gaps are closed. */
    const size_t stride = group_size(params, 0) * size;
    xof_start_seeds(batch, size, salt, stride);
    for (size_t group = 0; group < FLAT_GROUPS; group++)
        xof_push(batch, group_seeds + group * size, group + 1, seeds + group * stride);
    cthash_batch_flush(batch);
    for (size_t group = 1; group < FLAT_GROUPS; group++)
        memmove(seeds + group_start(params, group) * size, seeds + group * stride,
                group_size(params, group) * size);
}

void cross_flat_tree_root(const cross_params *params, const cthash_keccak *keccak, uint8_t *root,
                          const uint8_t *cmt0)
{
    const size_t size = params->set.digest_bytes;
    cthash_sponge groups[FLAT_GROUPS];
    cthash_feed feeds[FLAT_GROUPS];
    for (size_t group = 0; group < FLAT_GROUPS; group++) {
        cthash_init(&groups[group], keccak, params->rate);
        feeds[group] = (cthash_feed){&groups[group], cmt0 + group_start(params, group) * size,
                                     group_size(params, group) * size};
    }
    cthash_absorb_many(feeds, FLAT_GROUPS);

    cthash_sponge xof;
    cthash_init(&xof, keccak, params->rate);
    for (size_t group = 0; group < FLAT_GROUPS; group++) {
        uint8_t digest[CROSS_MAX_DIGEST_BYTES];
        xof_digest(&groups[group], params, digest);
        cthash_absorb(&xof, digest, size);
    }
    xof_digest(&xof, params, root);
}
