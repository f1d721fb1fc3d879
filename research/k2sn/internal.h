/* What the sources share. */
#ifndef K2SN_INTERNAL_H
#define K2SN_INTERNAL_H

#include "k2sn.h"

#include <openssl/types.h>

/* hasher.c: the keystreams of one key, and the hashing of tree nodes with them. */

/* One operation's. After a failure in libcrypto its results mean nothing, and hasher_close says so.
 */
typedef struct hasher {
    const struct swifft *swifft;
    const k2sn_seeds *seeds;
    EVP_CIPHER_CTX *cipher;
    bool failed;
} hasher;

hasher hasher_open(const struct swifft *swifft, const k2sn_seeds *seeds);
bool hasher_close(hasher *it);

/* Starts ChaCha20's keystream for `seed` at a 64-byte block, and reads on. */
void hasher_seek(hasher *it, const uint8_t seed[K2SN_SEED_BYTES], uint64_t block);
void hasher_read(hasher *it, void *out, size_t length);

/* The hash key of a leaf's one-time signature. */
void hasher_one_time_key(hasher *it, uint8_t key[SWIFFT_KEY_BYTES], uint32_t leaf);
/* The root of the L-tree over a leaf's public components. */
k2sn_node hasher_leaf(hasher *it, const k2sn_node components[K2SN_COMPONENTS], uint32_t leaf);
/* Node `index` of `level`, where the leaves are level 0. */
k2sn_node hasher_parent(hasher *it, const k2sn_node *left, const k2sn_node *right, unsigned level,
                        uint32_t index);
/* The root above `node`, which is number `index` of `level`. `path` is indexed by level. */
k2sn_node hasher_climb(hasher *it, k2sn_node node, unsigned level, uint32_t index,
                       const k2sn_node *path, unsigned height);

/* one_time.c: KSN-OTS, the one-time signature at each leaf: the paper's algorithms 1 to 3. */

enum { K2SN_CHOSEN = K2SN_COMPONENTS / 2, K2SN_DIGEST_BYTES = 32 };

/* As it is sent. */
typedef struct one_time_signature {
    uint8_t sum[SWIFFT_ENTRIES]; /* of the chosen secret components, bit by bit */
    k2sn_node components[K2SN_COMPONENTS];
} one_time_signature;

/* c_m. The digest is a big-endian number. */
void k2sn_subset(bool chosen[K2SN_COMPONENTS], const uint8_t digest[K2SN_DIGEST_BYTES]);

/* Makes a one-time key, and returns the root of its L-tree. */
k2sn_node one_time_leaf(hasher *it, const uint8_t seed[K2SN_SEED_BYTES], uint32_t leaf);
void one_time_sign(hasher *it, one_time_signature *signature, const uint8_t seed[K2SN_SEED_BYTES],
                   uint32_t leaf, const uint8_t *message, size_t length);
/* Only the tree can show that the components are the signer's. */
bool one_time_verify(hasher *it, const one_time_signature *signature, uint32_t leaf,
                     const uint8_t *message, size_t length);

/* tree.c: what the two signers share. */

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
