#include "tree.h"

#include "flat_tree.h"

size_t cross_tree_capacity(const cross_params *params)
{
    return params->flat_trees ? ROUND_UP(params->t, FLAT_GROUPS) : 2 * params->t - 1;
}

/* Numbers the nodes breadth first. */
static void lay_out(cross_tree *tree)
{
    node_rounds *rounds = tree->rounds;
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
            const size_t left = left_rounds(count);
            tree->left_child[node] = (uint16_t)nodes;
            rounds[nodes].first = (uint16_t)first;
            rounds[nodes++].count = (uint16_t)left;
            rounds[nodes].first = (uint16_t)(first + left);
            rounds[nodes++].count = (uint16_t)(count - left);
        }
        tree->level_start[++tree->levels] = (uint16_t)level_end;
    }
}

void cross_tree_init(cross_tree *tree, const cross_params *params, bool split, uint8_t *seeds,
                     uint8_t *digests)
{
    tree->branch_rounds = split ? BRANCH_ROUNDS : params->t;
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

/* The inner nodes of the crown, or of the branches over some rounds. */
typedef struct tree_part {
    round_range range;
    size_t least_rounds, most_rounds;
} tree_part;

static tree_part crown(const cross_tree *tree)
{
    return (tree_part){{0, tree->params->t}, tree->branch_rounds + 1, tree->params->t};
}

static tree_part branches(const cross_tree *tree, round_range range)
{
    return (tree_part){range, 2, tree->branch_rounds};
}

static bool in_part(const cross_tree *tree, tree_part part, size_t node)
{
    return tree->rounds[node].count - part.least_rounds <= part.most_rounds - part.least_rounds;
}

/* The levels that the part reaches into. The first node of a level is over the most rounds. */
static size_t depth_of(const cross_tree *tree, tree_part part)
{
    size_t level = 0;
    while (level < tree->levels &&
           tree->rounds[tree->level_start[level]].count >= part.least_rounds)
        level++;
    return level;
}

/* The first node of a level whose rounds start at `round` or later. */
static size_t node_from(const cross_tree *tree, size_t level, size_t round)
{
    size_t low = tree->level_start[level];
    size_t high = tree->level_start[level + 1];
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (tree->rounds[middle].first < round)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Lists the part's nodes on a level whose `seeded` is as given, and returns how many they are. The
 * pattern is random, so a branch on it would often mispredict. */
static size_t list_nodes(const cross_tree *tree, tree_part part, size_t level, bool seeded,
                         uint16_t nodes[MAX_ROUNDS])
{
    const size_t end = node_from(tree, level, part.range.end);
    size_t count = 0;
    for (size_t node = node_from(tree, level, part.range.first); node < end; node++) {
        nodes[count] = (uint16_t)node;
        count += in_part(tree, part, node) & (tree->seeded[node] == seeded);
    }
    return count;
}

/* Derives the children's seeds from the top down, wherever the parent's is known. */
static void expand_seeds(cross_tree *tree, cthash_batch *batch, const uint8_t *salt, tree_part part)
{
    const size_t size = tree->params->seed_bytes;
    const size_t depth = depth_of(tree, part);
    uint16_t nodes[MAX_ROUNDS] = {0};
    xof_start_seeds(batch, size, salt, 2 * size);
    for (size_t level = 0; level < depth; level++) {
        /* The signer has no cover yet, so none of its nodes counts as seeded. */
        const size_t count = list_nodes(tree, part, level, tree->cover_size > 0, nodes);
        for (size_t i = 0; i < count; i++)
            xof_push(batch, tree->seeds + nodes[i] * size, nodes[i],
                     tree->seeds + tree->left_child[nodes[i]] * size);
        cthash_batch_flush(batch);
    }
}

/* Hashes the children's digests from the bottom up, wherever the cover does not stand in. */
static void hash_digests(cross_tree *tree, cthash_batch *batch, tree_part part)
{
    const size_t size = tree->params->set.digest_bytes;
    uint16_t nodes[MAX_ROUNDS] = {0};
    cthash_batch_start(batch, 2 * size, NULL, 0, size);
    for (size_t level = depth_of(tree, part); level-- > 0;) {
        const size_t count = list_nodes(tree, part, level, false, nodes);
        for (size_t i = 0; i < count; i++)
            xof_push(batch, tree->digests + tree->left_child[nodes[i]] * size, DOMAIN_HASH,
                     tree->digests + nodes[i] * size);
        cthash_batch_flush(batch);
    }
}

void cross_tree_grow_crown(cross_tree *tree, cthash_batch *batch, const uint8_t *root_seed,
                           const uint8_t *salt)
{
    if (tree->params->flat_trees) {
        cross_flat_tree_grow(tree->params, batch, tree->seeds, root_seed, salt);
        return;
    }
    memcpy(tree->seeds, root_seed, tree->params->seed_bytes);
    expand_seeds(tree, batch, salt, crown(tree));
}

void cross_tree_grow_branches(cross_tree *tree, cthash_batch *batch, const uint8_t *salt,
                              round_range range)
{
    expand_seeds(tree, batch, salt, branches(tree, range));
}

void cross_tree_hash_branches(cross_tree *tree, cthash_batch *batch, round_range range)
{
    hash_digests(tree, batch, branches(tree, range));
}

void cross_tree_root(cross_tree *tree, cthash_batch *batch, uint8_t *root)
{
    if (tree->params->flat_trees) {
        cross_flat_tree_root(tree->params, batch->keccak, root, tree->digests);
        return;
    }
    hash_digests(tree, batch, crown(tree));
    memcpy(root, tree->digests, tree->params->set.digest_bytes);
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
    /* Siblings are neighbours. tree_nodes is the largest cover that any challenge can have, so
     * `cover` cannot overflow. */
    size_t size = 0;
    for (size_t left = 1; left < nodes; left += 2) {
        tree->cover[size] = (uint16_t)(left + tree->seeded[left + 1]);
        size += tree->seeded[left] != tree->seeded[left + 1];
    }
    tree->cover_size = size;
}

static size_t proof_node(const cross_tree *tree, size_t entry)
{
    return tree->cover[proof_entry(tree->params, tree->cover_size, entry)];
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

bool cross_tree_regrow_crown(cross_tree *tree, cthash_batch *batch, const uint8_t *path,
                             const uint8_t *proof, const uint8_t *salt)
{
    const size_t seed = tree->params->seed_bytes;
    const size_t digest = tree->params->set.digest_bytes;
    for (size_t i = 0; i < tree->cover_size; i++, path += seed, proof += digest) {
        memcpy(tree->seeds + tree->cover[i] * seed, path, seed);
        memcpy(tree->digests + proof_node(tree, i) * digest, proof, digest);
    }
    expand_seeds(tree, batch, salt, crown(tree));
    const size_t unused = tree->params->tree_nodes - tree->cover_size;
    return all_zero(path, unused * seed) && all_zero(proof, unused * digest);
}
