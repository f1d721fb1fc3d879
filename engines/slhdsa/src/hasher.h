/* What is constant for a key, and the hashes of the scheme that take one input at a time. */
#ifndef SLHDSA_HASHER_H
#define SLHDSA_HASHER_H

#include "hash/sha2.h"
#include "hash/sponge.h"
#include "params.h"

/* Hosted, the streams take a whole part of a signature at a time, to fill the lanes. On a small
 * device they take the least that they can. SECRET_STACK_BYTES is more than any call below the
 * public functions uses, which tests/slhdsa/stack.c checks. */
#if __STDC_HOSTED__
enum { CHAINS_AT_ONCE = MAX_CHAINS, FORS_TREES_AT_ONCE = 16, SECRET_STACK_BYTES = 20480 };
#else
enum { CHAINS_AT_ONCE = 1 };
enum { SECRET_STACK_BYTES = sizeof(void *) > 4 ? 2688 : 2560 };
#endif

typedef struct slhdsa_hasher {
    const slhdsa_params *params;
    const cthash_backend *backend;
    const struct slhdsa_kernels *kernels;
    const uint8_t *public_key;
    /* SK.seed and SK.prf. With `masks`, those are one share, and the other share follows. */
    const uint8_t *secret;
    struct cthash_masks *masks; /* which belong to one thread */
    /* For SHA-2, the states after the block that holds PK.seed. In a batch of either family,
     * `chain.starts` has the seed of each lane. */
    sha256_chain chain;
    uint64_t sha512_start[SHA2_KINDS & SHA2_512 ? 8 : 1];
} slhdsa_hasher;

/* The default back end, or NULL. */
const cthash_backend *slhdsa_default_backend(void);
extern engine_choice slhdsa_choice_of_backend;
/* Reads only PK.seed, and keeps the pointers. `secret` may be NULL. */
void slhdsa_hasher_init(slhdsa_hasher *hasher, const slhdsa_set *set, const cthash_backend *backend,
                        const uint8_t *public_key, const uint8_t *secret);

/* The function of every SHA-2 hash but F and PRF. */
INLINE sha2_kind wide_sha2(const slhdsa_params *params)
{
    return params->n == 16 ? SHA2_256 : SHA2_512;
}

typedef enum address_type {
    WOTS_HASH,
    WOTS_PK,
    TREE,
    FORS_TREE,
    FORS_ROOTS,
    WOTS_PRF,
    FORS_PRF
} address_type;

/* Whether the hash at an address takes a single node. */
INLINE bool is_f(address_type type, uint32_t height)
{
    return type == WOTS_HASH || (type == FORS_TREE && height == 0);
}

enum { ADDRESS_BYTES = 32, SHORT_ADDRESS_BYTES = 22 };

/* An XMSS tree of the hypertree, and one of its key pairs. */
typedef struct slhdsa_place {
    uint64_t tree;
    uint32_t layer;
    uint32_t leaf;
} slhdsa_place;

/* The key pair that signs this tree's root. */
INLINE slhdsa_place place_above(const slhdsa_params *params, slhdsa_place place)
{
    const uint32_t leaf = (uint32_t)place.tree & ((UINT32_C(1) << params->xmss_height) - 1);
    return (slhdsa_place){place.tree >> params->xmss_height, place.layer + 1, leaf};
}

/* SHAKE256, or the set's wide SHA-2. */
typedef struct slhdsa_hash {
    const slhdsa_params *params;
    union {
        cthash_sha2 sha2;
        cthash_sponge sponge;
    };
} slhdsa_hash;

void slhdsa_hash_init(slhdsa_hash *hash, const slhdsa_hasher *hasher);
/* Starts F, H or T. The address has the layer and tree of `place`, then these four words. */
void slhdsa_hash_init_at(slhdsa_hash *hash, const slhdsa_hasher *hasher, const slhdsa_place *place,
                         address_type type, uint32_t pair, uint32_t height, uint32_t index);
void slhdsa_hash_update(slhdsa_hash *hash, const uint8_t *input, size_t length);
void slhdsa_hash_final(slhdsa_hash *hash, uint8_t *output, size_t length);

#endif
