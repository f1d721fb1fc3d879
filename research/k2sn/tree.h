/* What the two signers share. */
#ifndef K2SN_TREE_H
#define K2SN_TREE_H

#include "one_time.h"

/* Node `index` of `level`, which must have been built. */
static inline const k2sn_node *tree_node(const k2sn_tree *tree, unsigned level, uint32_t index)
{
    return &tree->nodes[((size_t)1 << (tree->built_height - level)) + index];
}

/* Writes a leaf's path: `height` nodes, by level. */
void tree_path(k2sn_node *path, const k2sn_tree *tree, uint32_t leaf);

void tree_sign(hasher *it, uint8_t *signature, const uint8_t seed[K2SN_SEED_BYTES], uint32_t leaf,
               const k2sn_node *path, unsigned height, const uint8_t *message, size_t length);

#endif
