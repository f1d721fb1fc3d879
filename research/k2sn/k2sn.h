/* K2SN-MSS (Karati and Safavi-Naini, AsiaCCS 2019), FOR MEASURING ONLY: its signatures can be
 * forged in seconds. README.md shows how, and gives the formats. */
#ifndef K2SN_H
#define K2SN_H

#include "swifft.h"

#include <stdbool.h>

enum {
    K2SN_MAX_HEIGHT = 20,  /* and the paper's */
    K2SN_COMPONENTS = 262, /* t */
    K2SN_SEED_BYTES = 40,  /* ChaCha20's key and nonce. The secret key is one seed */
    K2SN_NODE_BYTES = SWIFFT_OUTPUT_BYTES,
};

typedef struct k2sn_node {
    uint8_t bytes[K2SN_NODE_BYTES];
} k2sn_node;

typedef struct k2sn_seeds {
    uint8_t hash_keys[K2SN_SEED_BYTES]; /* hkseed */
    uint8_t pads[K2SN_SEED_BYTES];      /* rpseed */
} k2sn_seeds;

typedef struct k2sn_public_key {
    k2sn_node root;
    k2sn_seeds seeds;
} k2sn_public_key;

/* The index, the sum of secret components, every public component, and the path. */
#define K2SN_SIGNATURE_BYTES(height)                                                               \
    (((height) + 7) / 8 + SWIFFT_ENTRIES + (size_t)(K2SN_COMPONENTS + (height)) * K2SN_NODE_BYTES)

/* A key's Merkle tree. It holds no secret and never changes, so threads may share it. */
typedef struct k2sn_tree {
    const struct swifft *swifft;
    unsigned height;
    unsigned built_height;
    k2sn_public_key public_key;
    k2sn_node upper_path[K2SN_MAX_HEIGHT]; /* by level, from built_height on */
    k2sn_node nodes[];                     /* node n has the children 2n and 2n + 1 */
} k2sn_tree;

/* Key generation. Release the tree with free(). NULL unless 1 <= built_height <= height <= 20.
 *
 * Only the first 2^built_height leaves are made, and the subtrees beside them get random roots. A
 * verifier cannot tell, so a key of any height can be measured without waiting for it. */
k2sn_tree *k2sn_generate(const struct swifft *swifft, const uint8_t seed[K2SN_SEED_BYTES],
                         unsigned height, unsigned built_height);

/* The part of the public key that needs no tree. */
bool k2sn_derive_seeds(k2sn_seeds *seeds, const uint8_t seed[K2SN_SEED_BYTES]);

/* Signs the message's SHA-256 with the path that the tree holds. False if the leaf was not made. */
bool k2sn_sign(uint8_t *signature, const k2sn_tree *tree, const uint8_t seed[K2SN_SEED_BYTES],
               uint32_t index, const uint8_t *message, size_t message_length);

bool k2sn_verify(const struct swifft *swifft, const k2sn_public_key *public_key, unsigned height,
                 const uint8_t *signature, size_t signature_length, const uint8_t *message,
                 size_t message_length);

/* The paper's signer, which keeps a few nodes and computes about height / 2 leaves for each
 * signature. It does not need the tree again. Release it with free(). */
typedef struct k2sn_traversal k2sn_traversal;
k2sn_traversal *k2sn_traversal_new(const k2sn_tree *tree);
/* Gives what k2sn_sign gives at the indexes 0, 1, 2... False when none is left. */
bool k2sn_sign_next(uint8_t *signature, k2sn_traversal *traversal,
                    const uint8_t seed[K2SN_SEED_BYTES], const uint8_t *message,
                    size_t message_length);

#endif
