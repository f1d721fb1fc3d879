/* The paper's algorithms 4 to 6. */
#include "internal.h"

#include <stdlib.h>
#include <string.h>

/* In the secret keystream, the leaves' seeds are followed by the public seeds, and those by the
 * roots of subtrees that are not built. */
enum { SEEDS_BLOCK = 1 << K2SN_MAX_HEIGHT, UNBUILT_BLOCK = SEEDS_BLOCK + 2 };

_Static_assert(sizeof(k2sn_public_key) == K2SN_NODE_BYTES + 2 * K2SN_SEED_BYTES &&
                   sizeof(one_time_signature) == K2SN_SIGNATURE_BYTES(0),
               "these are sent as they are");

bool k2sn_derive_seeds(k2sn_seeds *seeds, const uint8_t seed[K2SN_SEED_BYTES])
{
    hasher it = hasher_open(NULL, NULL);

    hasher_seek(&it, seed, SEEDS_BLOCK);
    hasher_read(&it, seeds, sizeof *seeds);
    return hasher_close(&it);
}

static bool build(k2sn_tree *tree, const uint8_t seed[K2SN_SEED_BYTES])
{
    hasher it = hasher_open(tree->swifft, &tree->public_key.seeds);
    k2sn_node *nodes = tree->nodes;
    uint32_t width = 1U << tree->built_height;

    for (uint32_t leaf = 0; leaf < width; leaf++)
        nodes[width + leaf] = one_time_leaf(&it, seed, leaf);
    for (unsigned level = 1; (width /= 2) > 0; level++)
        for (size_t n = width; n < 2 * (size_t)width; n++)
            nodes[n] = hasher_parent(&it, &nodes[2 * n], &nodes[2 * n + 1], level, n - width);

    uint8_t random[SWIFFT_KEY_BYTES + SWIFFT_INPUT_BYTES];
    hasher_seek(&it, seed, UNBUILT_BLOCK);
    for (unsigned level = tree->built_height; level < tree->height; level++) {
        hasher_read(&it, random, sizeof random);
        tree->swifft->binary(tree->upper_path[level].bytes, random, random + SWIFFT_KEY_BYTES);
    }
    tree->public_key.root =
        hasher_climb(&it, nodes[1], tree->built_height, 0, tree->upper_path, tree->height);
    return hasher_close(&it);
}

k2sn_tree *k2sn_generate(const struct swifft *swifft, const uint8_t seed[K2SN_SEED_BYTES],
                         unsigned height, unsigned built_height)
{
    if (built_height < 1 || built_height > height || height > K2SN_MAX_HEIGHT)
        return NULL;

    k2sn_tree *tree = malloc(sizeof *tree + (sizeof(k2sn_node) << (built_height + 1)));
    if (tree == NULL)
        return NULL;
    *tree = (k2sn_tree){.swifft = swifft, .height = height, .built_height = built_height};
    if (k2sn_derive_seeds(&tree->public_key.seeds, seed) && build(tree, seed))
        return tree;
    free(tree);
    return NULL;
}

void tree_path(k2sn_node *path, const k2sn_tree *tree, uint32_t leaf)
{
    for (unsigned level = 0; level < tree->height; level++)
        path[level] = level < tree->built_height ? *tree_node(tree, level, (leaf >> level) ^ 1)
                                                 : tree->upper_path[level];
}

static unsigned index_bytes(unsigned height)
{
    return (height + 7) / 8;
}

void tree_sign(hasher *it, uint8_t *signature, const uint8_t seed[K2SN_SEED_BYTES], uint32_t leaf,
               const k2sn_node *path, unsigned height, const uint8_t *message, size_t length)
{
    for (unsigned i = index_bytes(height); i-- > 0;)
        *signature++ = (uint8_t)(leaf >> 8 * i);
    one_time_sign(it, (one_time_signature *)signature, seed, leaf, message, length);
    memcpy(signature + sizeof(one_time_signature), path, height * sizeof *path);
}

bool k2sn_sign(uint8_t *signature, const k2sn_tree *tree, const uint8_t seed[K2SN_SEED_BYTES],
               uint32_t index, const uint8_t *message, size_t message_length)
{
    if (index >> tree->built_height != 0)
        return false;

    hasher it = hasher_open(tree->swifft, &tree->public_key.seeds);
    k2sn_node path[K2SN_MAX_HEIGHT];
    tree_path(path, tree, index);
    tree_sign(&it, signature, seed, index, path, tree->height, message, message_length);
    return hasher_close(&it);
}

bool k2sn_verify(const struct swifft *swifft, const k2sn_public_key *public_key, unsigned height,
                 const uint8_t *signature, size_t signature_length, const uint8_t *message,
                 size_t message_length)
{
    uint32_t leaf = 0;

    if (height > K2SN_MAX_HEIGHT || signature_length != K2SN_SIGNATURE_BYTES(height))
        return false;
    for (unsigned i = 0; i < index_bytes(height); i++)
        leaf = leaf << 8 | *signature++;

    const one_time_signature *one_time = (const one_time_signature *)signature;
    const k2sn_node *path = (const k2sn_node *)(signature + sizeof *one_time);
    hasher it = hasher_open(swifft, &public_key->seeds);
    bool valid =
        leaf >> height == 0 && one_time_verify(&it, one_time, leaf, message, message_length);
    if (valid) {
        const k2sn_node bottom = hasher_leaf(&it, one_time->components, leaf);
        const k2sn_node root = hasher_climb(&it, bottom, 0, leaf, path, height);
        valid = memcmp(&root, &public_key->root, sizeof root) == 0;
    }
    return hasher_close(&it) && valid;
}
