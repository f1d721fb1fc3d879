/* KSN-OTS, the one-time signature at each leaf: the paper's algorithms 1 to 3. */
#ifndef K2SN_ONE_TIME_H
#define K2SN_ONE_TIME_H

#include "hasher.h"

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

#endif
