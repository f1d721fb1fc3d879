/* The two trees, walked depth first. Only the path from the root to one round is stored.
 *
 * No leaf is deeper than one to its left, so a level's inner nodes come before its leaves, and the
 * children of node j of a level are nodes 2j and 2j + 1 of the next. A flat tree counts as a root
 * with t leaves on level 1. */
#ifndef CROSS_STREAM_WALK_H
#define CROSS_STREAM_WALK_H

#include "tree_shape.h"
#include "xof.h"

typedef struct walk_node {
    size_t level, index;
    round_range rounds;
} walk_node;

/* On each level, the seeds of two siblings, and the digest of a left one that awaits the right. */
typedef struct binary_path {
    uint8_t seeds[MAX_LEVELS][2 * MAX_SEED_BYTES];
    uint8_t digests[MAX_LEVELS][MAX_DIGEST_BYTES];
    uint16_t parent[MAX_LEVELS]; /* the index of the node that those seeds came from */
    uint16_t level_start[MAX_LEVELS];
} binary_path;

typedef struct flat_path {
    uint8_t planted[MAX_SEED_BYTES], seed[MAX_SEED_BYTES];
    cthash_sponge seeds; /* yields those of the rounds in `unread` */
    round_range unread;
    cthash_sponge group_hash, root_hash;
} flat_path;

typedef struct cross_walk {
    const cross_params *params;
    const uint8_t *salt;
    cthash_sponge *xof; /* scratch */
    size_t planted_level;
    union {
        binary_path binary;
        flat_path flat;
    };
} cross_walk;

/* `walk` must be zeroed. `salt` need not be filled in yet. */
void cross_walk_init(cross_walk *walk, const cross_params *params, const uint8_t *salt,
                     cthash_sponge *xof);

INLINE walk_node root_node(const cross_params *params)
{
    return (walk_node){0, 0, {0, params->t}};
}

walk_node cross_leaf(const cross_params *params, size_t round);
/* The node of the cover that is over a seeded round, or the leaf of an answered one. */
walk_node cross_cover_node_vartime(const cross_params *params, const bool *seeded, size_t round);

/* Restarts `xof` as XOF(seed || salt, domain). */
void cross_walk_open(const cross_walk *walk, cthash_sponge *xof, const uint8_t *seed,
                     size_t domain);

void cross_walk_plant(cross_walk *walk, const walk_node *node, const uint8_t *seed);
/* The seed of the node planted last, or of one below it, valid until the next is asked for. Going
 * from left to right derives no seed twice. */
const uint8_t *cross_walk_seed(cross_walk *walk, const walk_node *node);
/* Hashes nodes that tile `top`, from left to right. After the last, `digest` is that of `top`. */
void cross_walk_fold(cross_walk *walk, const walk_node *top, const walk_node *node,
                     uint8_t *digest);

#endif
