/* The keystreams of one key, and the hashing of tree nodes with them. */
#ifndef K2SN_HASHER_H
#define K2SN_HASHER_H

#include "k2sn.h"

#include <openssl/types.h>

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

#endif
