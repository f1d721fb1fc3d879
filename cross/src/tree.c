#include "tree.h"

#include "flat_tree.h"

size_t cross_tree_capacity(const cross_params *params)
{
    return params->flat_trees ? ROUND_UP(params->t, FLAT_GROUPS) : 2 * params->t - 1;
}

static size_t largest_power_of_two_below(size_t count)
{
    size_t mask = count - 1;
    for (unsigned shift = 1; shift < 16; shift *= 2)
        mask |= mask >> shift;
    return (mask + 1) / 2;
}

/* Numbers the nodes breadth first. */
static void lay_out(cross_tree *tree)
{
    struct {
        uint16_t first, count;
    } rounds[MAX_NODES];
    rounds[0].first = 0;
    rounds[0].count = (uint16_t)tree->params->t;

    size_t node = 0;
    for (size_t nodes = 1; node < nodes;) {
        const size_t level_end = nodes;
        for (; node < level_end; node++) {
            const size_t first = rounds[node].first;
            const size_t count = rounds[node].count;
            if (count == 1) {
                tree->leaf[first] = (uint16_t)node;
                continue;
            }
            const size_t left = largest_power_of_two_below(count);
            tree->left_child[node] = (uint16_t)nodes;
            rounds[nodes].first = (uint16_t)first;
            rounds[nodes++].count = (uint16_t)left;
            rounds[nodes].first = (uint16_t)(first + left);
            rounds[nodes++].count = (uint16_t)(count - left);
        }
        tree->level_start[++tree->levels] = (uint16_t)level_end;
    }
}

void cross_tree_init(cross_tree *tree, const cross_params *params, uint8_t *seeds, uint8_t *digests)
{
    tree->params = params;
    tree->seeds = seeds;
    tree->digests = digests;
    if (params->flat_trees) {
        for (size_t round = 0; round < params->t; round++)
            tree->leaf[round] = (uint16_t)round;
    } else {
        lay_out(tree);
    }
}

/* Derives the children's seeds from the top down: of all nodes, or of the seeded ones. */
static void expand_seeds(cross_tree *tree, cross_batch *batch, const uint8_t *salt, bool all)
{
    const size_t size = tree->params->seed_bytes;
    cross_batch_start(batch, 3 * size, 2 * size);
    for (size_t level = 0; level + 1 < tree->levels; level++) {
        for (size_t node = tree->level_start[level]; node < tree->level_start[level + 1]; node++) {
            const size_t child = tree->left_child[node];
            if (child != 0 && (all || tree->seeded[node]))
                batch_push_seed(batch, tree->seeds + node * size, salt, size, node,
                                tree->seeds + child * size);
        }
        cross_batch_flush(batch);
    }
}

void cross_tree_grow(cross_tree *tree, cross_batch *batch, const uint8_t *root_seed,
                     const uint8_t *salt)
{
    if (tree->params->flat_trees) {
        cross_flat_tree_grow(batch, tree->seeds, root_seed, salt);
        return;
    }
    memcpy(tree->seeds, root_seed, tree->params->seed_bytes);
    expand_seeds(tree, batch, salt, true);
}

void cross_tree_cover(cross_tree *tree, const uint16_t *seeded_rounds)
{
    const cross_params *params = tree->params;
    if (params->flat_trees) {
        tree->cover_size = params->w;
        memcpy(tree->cover, seeded_rounds, params->w * sizeof *seeded_rounds);
        return;
    }

    const size_t nodes = tree->level_start[tree->levels];
    for (size_t i = 0; i < params->w; i++)
        tree->seeded[tree->leaf[seeded_rounds[i]]] = true;
    for (size_t node = nodes; node-- > 0;) {
        const size_t child = tree->left_child[node];
        if (child != 0)
            tree->seeded[node] = tree->seeded[child] & tree->seeded[child + 1];
    }
    /* tree_nodes is the largest cover that any challenge can have, so `cover` cannot overflow. */
    for (size_t node = 0; node < nodes; node++) {
        const size_t child = tree->left_child[node];
        if (child != 0 && tree->seeded[child] != tree->seeded[child + 1])
            tree->cover[tree->cover_size++] = (uint16_t)(tree->seeded[child] ? child : child + 1);
    }
}

/* `path` runs by rising node; `proof` runs by falling node, except in flat trees. */
static size_t proof_node(const cross_tree *tree, size_t entry)
{
    return tree->cover[tree->params->flat_trees ? entry : tree->cover_size - 1 - entry];
}

void cross_tree_publish(const cross_tree *tree, uint8_t *path, uint8_t *proof)
{
    const size_t seed = tree->params->seed_bytes;
    const size_t digest = tree->params->set.digest_bytes;
    for (size_t i = 0; i < tree->cover_size; i++, path += seed, proof += digest) {
        memcpy(path, tree->seeds + tree->cover[i] * seed, seed);
        memcpy(proof, tree->digests + proof_node(tree, i) * digest, digest);
    }
    const size_t unused = tree->params->tree_nodes - tree->cover_size;
    memset(path, 0, unused * seed);
    memset(proof, 0, unused * digest);
}

static bool all_zero(const uint8_t *bytes, size_t length)
{
    uint8_t bits = 0;
    for (size_t i = 0; i < length; i++)
        bits |= bytes[i];
    return bits == 0;
}

bool cross_tree_regrow(cross_tree *tree, cross_batch *batch, const uint8_t *path,
                       const uint8_t *proof, const uint8_t *salt)
{
    const size_t seed = tree->params->seed_bytes;
    const size_t digest = tree->params->set.digest_bytes;
    for (size_t i = 0; i < tree->cover_size; i++, path += seed, proof += digest) {
        memcpy(tree->seeds + tree->cover[i] * seed, path, seed);
        memcpy(tree->digests + proof_node(tree, i) * digest, proof, digest);
    }
    const size_t unused = tree->params->tree_nodes - tree->cover_size;
    if (!all_zero(path, unused * seed) || !all_zero(proof, unused * digest))
        return false;
    if (!tree->params->flat_trees)
        expand_seeds(tree, batch, salt, false);
    return true;
}

void cross_tree_root(cross_tree *tree, cross_batch *batch, uint8_t *root)
{
    if (tree->params->flat_trees) {
        cross_flat_tree_root(batch, root, tree->digests);
        return;
    }

    const size_t size = tree->params->set.digest_bytes;
    cross_batch_start(batch, 2 * size, size);
    for (size_t level = tree->levels - 1; level-- > 0;) {
        for (size_t node = tree->level_start[level]; node < tree->level_start[level + 1]; node++) {
            const size_t child = tree->left_child[node];
            if (child == 0 || tree->seeded[node])
                continue;
            memcpy(batch_input(batch), tree->digests + child * size, 2 * size);
            batch_push(batch, DOMAIN_HASH, tree->digests + node * size);
        }
        cross_batch_flush(batch);
    }
    memcpy(root, tree->digests, size);
}
