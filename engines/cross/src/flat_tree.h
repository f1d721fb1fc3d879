/* The trees of the `fast` sets: a root over four groups of consecutive rounds. */
#ifndef CROSS_FLAT_TREE_H
#define CROSS_FLAT_TREE_H

#include "tree_shape.h"
#include "xof.h"

/* Writes the t round seeds. `seeds` needs room for t rounded up to a multiple of FLAT_GROUPS. */
void cross_flat_tree_grow(const cross_params *params, cthash_batch *batch, uint8_t *seeds,
                          const uint8_t *root_seed, const uint8_t *salt);
void cross_flat_tree_root(const cross_params *params, const cthash_keccak *keccak, uint8_t *root,
                          const uint8_t *cmt0);

#endif
