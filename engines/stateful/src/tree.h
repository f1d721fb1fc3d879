/* What LMS and XMSS have in common: a Merkle tree whose leaves are Winternitz one-time keys. */
#ifndef STATEFUL_TREE_H
#define STATEFUL_TREE_H

#include "bytes.h"
#include "hash/backend.h"
#include "stateful.h"

enum {
    MAX_N = FIXED_OR(FIXED_N, 64),
    MAX_HEIGHT = 25,
    MAX_CHAINS = 265,
    /* The values of one one-time signature. */
    MAX_CHAINS_BYTES = MAX(MAX_CHAINS * 32, (2 * MAX_N + 3) * MAX_N),
};

typedef struct tree {
    const cthash_backend *backend;
    stateful_hash hash;
    unsigned n;
    unsigned height;
    unsigned width;  /* bits of a digit */
    unsigned chains; /* p in RFC 8554, len in RFC 8391 */
    uint32_t layer;  /* with `number`, the tree's address; XMSS only */
    uint64_t number;
    uint8_t name[MAX_N];   /* I, or XMSS's public SEED */
    uint8_t secret[MAX_N]; /* SEED, or SK_SEED; a verifier has none */
} tree;

/* The parent of two nodes of this height; `index` is the parent's own, within its row. It may
 * overwrite either child. */
typedef void join_function(const tree *t, uint8_t *parent, const uint8_t *left,
                           const uint8_t *right, unsigned height, uint32_t index);

INLINE bool is_shake(stateful_hash hash)
{
    (void)hash;
    return FIXED_OR(FIXED_HASHES == FIXED_KECCAK,
                    hash == STATEFUL_SHAKE128 || hash == STATEFUL_SHAKE256);
}

INLINE size_t node_bytes(const tree *t)
{
    (void)t;
    return FIXED_OR(FIXED_N, t->n);
}

INLINE size_t block_bytes(stateful_hash hash)
{
    if (is_shake(hash))
        return hash == STATEFUL_SHAKE128 ? SHAKE128_RATE : SHAKE256_RATE;
    return hash == STATEFUL_SHA256 ? 64 : 128;
}

INLINE unsigned last_digit(unsigned width)
{
    return (1U << width) - 1;
}

/* One chain for each digit of a digest, and of the largest checksum. */
INLINE unsigned chain_count(unsigned n, unsigned width)
{
    unsigned chains = 8 * n / width;
    for (unsigned checksum = chains * last_digit(width); checksum > 0; checksum >>= width)
        chains++;
    return chains;
}

INLINE unsigned digest_digit(const tree *t, const uint8_t *digest, unsigned index)
{
    const unsigned bit = index * t->width;
    return (unsigned)digest[bit / 8] >> (8 - t->width - bit % 8) & last_digit(t->width);
}

INLINE unsigned checksum_of(const tree *t, const uint8_t *digest)
{
    unsigned checksum = 0;
    for (unsigned i = 0; i * t->width < 8 * t->n; i++)
        checksum += last_digit(t->width) - digest_digit(t, digest, i);
    return checksum;
}

/* How far along a chain the signature of `digest` is. */
INLINE unsigned chain_digit(const tree *t, const uint8_t *digest, unsigned checksum, unsigned chain)
{
    if (chain * t->width < 8 * t->n)
        return digest_digit(t, digest, chain);
    return checksum >> (t->chains - 1 - chain) * t->width & last_digit(t->width);
}

/* Replaces the node of this height above leaf `q` by its parent. */
INLINE void climb(const tree *t, join_function *join, uint8_t *node, const uint8_t *sibling,
                  unsigned height, uint32_t q)
{
    const bool is_right = q >> height & 1;
    join(t, node, is_right ? sibling : node, is_right ? node : sibling, height, q >> (height + 1));
}

#endif
