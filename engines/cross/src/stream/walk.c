#include "walk.h"

enum { NO_PARENT = MAX_ROUNDS };

static size_t rounds_below(const walk_node *node)
{
    return node->rounds.end - node->rounds.first;
}

/* Moves to the child that is over `round`. */
static void descend(const cross_params *params, walk_node *node, size_t round)
{
    if (params->flat_trees) {
        *node = (walk_node){1, round, {round, round + 1}};
        return;
    }
    const size_t middle = node->rounds.first + left_rounds(rounds_below(node));
    node->level++;
    node->index = 2 * node->index + (round >= middle);
    if (round >= middle)
        node->rounds.first = middle;
    else
        node->rounds.end = middle;
}

walk_node cross_leaf(const cross_params *params, size_t round)
{
    walk_node node = root_node(params);
    while (rounds_below(&node) > 1)
        descend(params, &node, round);
    return node;
}

walk_node cross_cover_node_vartime(const cross_params *params, const bool *seeded, size_t round)
{
    walk_node node = root_node(params);
    while (rounds_below(&node) > 1 &&
           memchr(seeded + node.rounds.first, false, rounds_below(&node)) != NULL)
        descend(params, &node, round);
    return node;
}

/* A level ends with the node over the last round that reaches down to it. */
static void number_levels(binary_path *path, const cross_params *params)
{
    size_t last = params->t - 1;
    for (size_t level = 0; level + 1 < MAX_LEVELS; level++) {
        while (last > 0 && cross_leaf(params, last).level < level)
            last--;
        const walk_node leaf = cross_leaf(params, last);
        if (leaf.level < level)
            return;
        const size_t nodes = (leaf.index >> (leaf.level - level)) + 1;
        path->level_start[level + 1] = (uint16_t)(path->level_start[level] + nodes);
    }
}

void cross_walk_init(cross_walk *walk, const cross_params *params, const uint8_t *salt,
                     cthash_sponge *xof)
{
    walk->params = params;
    walk->salt = salt;
    walk->xof = xof;
    if (params->flat_trees) {
        cthash_init(&walk->flat.seeds, xof->keccak, xof->rate);
        walk->flat.group_hash = walk->flat.root_hash = walk->flat.seeds;
        return;
    }
    number_levels(&walk->binary, params);
    for (size_t level = 0; level < MAX_LEVELS; level++)
        walk->binary.parent[level] = NO_PARENT;
}

void cross_walk_open(const cross_walk *walk, cthash_sponge *xof, const uint8_t *seed, size_t domain)
{
    xof_restart(xof);
    cthash_absorb(xof, seed, PARAMS(walk)->seed_bytes);
    cthash_absorb(xof, walk->salt, PARAMS(walk)->set.digest_bytes);
    xof_finish(xof, domain);
}

static uint8_t *stored_seed(cross_walk *walk, size_t level, size_t index)
{
    return walk->binary.seeds[level] + index % 2 * PARAMS(walk)->seed_bytes;
}

void cross_walk_plant(cross_walk *walk, const walk_node *node, const uint8_t *seed)
{
    walk->planted_level = node->level;
    if (PARAMS(walk)->flat_trees) {
        memcpy(walk->flat.planted, seed, PARAMS(walk)->seed_bytes);
        return;
    }
    memcpy(stored_seed(walk, node->level, node->index), seed, PARAMS(walk)->seed_bytes);
    walk->binary.parent[node->level] = NO_PARENT;
}

static const uint8_t *binary_seed(cross_walk *walk, const walk_node *node)
{
    binary_path *path = &walk->binary;
    for (size_t level = walk->planted_level; level < node->level; level++) {
        const size_t index = node->index >> (node->level - level);
        if (path->parent[level + 1] == index)
            continue;
        cross_walk_open(walk, walk->xof, stored_seed(walk, level, index),
                        path->level_start[level] + index);
        cthash_squeeze(walk->xof, path->seeds[level + 1], 2 * PARAMS(walk)->seed_bytes);
        path->parent[level + 1] = (uint16_t)index;
    }
    return stored_seed(walk, node->level, node->index);
}

static size_t group_of(const cross_params *params, size_t round)
{
    size_t group = 0;
    while (group_start(params, group + 1) <= round)
        group++;
    return group;
}

static const uint8_t *flat_seed(cross_walk *walk, size_t round)
{
    const cross_params *params = PARAMS(walk);
    flat_path *path = &walk->flat;
    if (walk->planted_level > 0)
        return path->planted;

    if (round < path->unread.first || round >= path->unread.end) {
        const size_t group = group_of(params, round);
        cross_walk_open(walk, &path->seeds, path->planted, 0);
        for (size_t i = 0; i <= group; i++)
            cthash_squeeze(&path->seeds, path->seed, params->seed_bytes);
        cross_walk_open(walk, &path->seeds, path->seed, group + 1);
        path->unread = (round_range){group_start(params, group), group_start(params, group + 1)};
    }
    for (; path->unread.first <= round; path->unread.first++)
        cthash_squeeze(&path->seeds, path->seed, params->seed_bytes);
    return path->seed;
}

const uint8_t *cross_walk_seed(cross_walk *walk, const walk_node *node)
{
    return PARAMS(walk)->flat_trees ? flat_seed(walk, node->index) : binary_seed(walk, node);
}

static void binary_fold(cross_walk *walk, size_t top_level, const walk_node *node, uint8_t *digest)
{
    const size_t size = PARAMS(walk)->set.digest_bytes;
    size_t level = node->level;
    for (size_t index = node->index; level > top_level && index % 2 == 1; level--, index /= 2) {
        xof_restart(walk->xof);
        cthash_absorb(walk->xof, walk->binary.digests[level], size);
        cthash_absorb(walk->xof, digest, size);
        xof_digest(walk->xof, PARAMS(walk), digest);
    }
    memcpy(walk->binary.digests[level], digest, size);
}

static void flat_fold(cross_walk *walk, size_t round, uint8_t *digest)
{
    const cross_params *params = PARAMS(walk);
    flat_path *path = &walk->flat;
    cthash_absorb(&path->group_hash, digest, params->set.digest_bytes);
    if (group_of(params, round + 1) == group_of(params, round))
        return;
    xof_digest(&path->group_hash, params, digest);
    xof_restart(&path->group_hash);
    cthash_absorb(&path->root_hash, digest, params->set.digest_bytes);
    if (round + 1 == params->t)
        xof_digest(&path->root_hash, params, digest);
}

void cross_walk_fold(cross_walk *walk, const walk_node *top, const walk_node *node, uint8_t *digest)
{
    if (!PARAMS(walk)->flat_trees)
        binary_fold(walk, top->level, node, digest);
    else if (top->level < node->level)
        flat_fold(walk, node->index, digest);
}
