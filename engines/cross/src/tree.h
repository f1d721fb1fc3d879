/* The seed tree and the Merkle tree over the rounds, which share one shape.
 *
 * For threads, a tree is split into branches over a few rounds each, which are independent, and the
 * crown above them. A tree that is not split is one branch, and has no crown.
 *
 * The `fast` sets have flat trees, in which node i is round i and no other node is stored. Those
 * are all crown. */
#ifndef CROSS_TREE_H
#define CROSS_TREE_H

#include "tree_shape.h"
#include "xof.h"

enum { MAX_NODES = 2 * MAX_ROUNDS - 1, BRANCH_ROUNDS = 8 };

/* The rounds below a node. */
typedef struct node_rounds {
    uint16_t first, count;
} node_rounds;

typedef struct cross_tree {
    const cross_params *params;
    uint8_t *seeds;       /* L bytes a node */
    uint8_t *digests;     /* 2L bytes a node */
    size_t levels;        /* 0 in a flat tree */
    size_t branch_rounds; /* a node over more rounds is in the crown */
    size_t cover_size;
    uint16_t level_start[MAX_LEVELS + 1];
    node_rounds rounds[MAX_NODES];
    uint16_t leaf[MAX_ROUNDS];      /* the node of each round */
    uint16_t left_child[MAX_NODES]; /* 0 for a leaf; the right child is the next node */
    uint16_t cover[MAX_COVER + 1];  /* by rising node, with room for a scribble */
    /* Whether all leaves below a node are seeded. The verifier knows the seeds of these nodes and
     * computes the digests of the others; the signer does both for all. */
    bool seeded[MAX_NODES];
} cross_tree;

/* How many nodes `seeds` and `digests` must have room for. */
size_t cross_tree_capacity(const cross_params *params);
/* `tree` must be zeroed. */
void cross_tree_init(cross_tree *tree, const cross_params *params, bool split, uint8_t *seeds,
                     uint8_t *digests);

/* Signer: derives the seeds at the tops of the branches. */
void cross_tree_grow_crown(cross_tree *tree, cthash_batch *batch, const uint8_t *root_seed,
                           const uint8_t *salt);
/* Verifier: assigns `path` and `proof` to the cover, and derives those tops that they reveal.
 * Returns false if their padding is not zero. */
bool cross_tree_regrow_crown(cross_tree *tree, cthash_batch *batch, const uint8_t *path,
                             const uint8_t *proof, const uint8_t *salt);
/* Derives the seeds of the seeded rounds in a range of whole branches. */
void cross_tree_grow_branches(cross_tree *tree, cthash_batch *batch, const uint8_t *salt,
                              round_range range);

/* Hashes cmt0 up to the tops of a range of whole branches, and then those up to the root. Once
 * there is a cover, its digests stand in for the leaves below. */
void cross_tree_hash_branches(cross_tree *tree, cthash_batch *batch, round_range range);
void cross_tree_root(cross_tree *tree, cthash_batch *batch, uint8_t *root);

/* Finds the cover of the w given rounds. */
void cross_tree_cover(cross_tree *tree, const uint16_t *seeded_rounds);
/* Signer: writes the cover's seeds and digests, with their padding. */
void cross_tree_publish(const cross_tree *tree, uint8_t *path, uint8_t *proof);

INLINE uint8_t *round_seed(const cross_tree *tree, size_t round)
{
    return tree->seeds + tree->leaf[round] * tree->params->seed_bytes;
}

INLINE uint8_t *round_cmt0(const cross_tree *tree, size_t round)
{
    return tree->digests + tree->leaf[round] * tree->params->set.digest_bytes;
}

#endif
