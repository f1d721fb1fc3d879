/* The work that runs in lanes. The files of kernels/ provide it for each hash family and width. */
#ifndef SLHDSA_KERNELS_H
#define SLHDSA_KERNELS_H

#include "hasher.h"

/* A whole tree of either scheme, or a part of an XMSS tree (see params.h). */
typedef enum tree_kind { FORS, XMSS, TWIG, CROWN } tree_kind;

/* A tree, and where its results go. One that is not wanted is NULL. */
typedef struct slhdsa_tree {
    slhdsa_place place;
    uint32_t number; /* among the FORS trees, or the twigs of one tree; or else 0 */
    uint32_t chosen; /* the leaf that signs; for a crown, that of the whole tree */
    uint8_t *leaves; /* given for a crown, and for no other kind */
    uint8_t *path;   /* from the lowest height on. For FORS it follows the leaf's secret */
    uint8_t *root;
} slhdsa_tree;

/* One chain of a WOTS+ signature. */
typedef struct slhdsa_chain {
    uint16_t offset; /* of its value, in the bytes that go with the list */
    uint8_t tree;    /* among the trees that go with the list */
    uint8_t index;
    uint8_t digit;
} slhdsa_chain;
_Static_assert(SLHDSA_MAX_SIGNATURE_BYTES <= UINT16_MAX, "an offset must fit");

typedef struct slhdsa_claim slhdsa_claim;

typedef struct slhdsa_kernels {
    size_t lanes;

    /* Writes the paths and roots of some trees. */
    void (*grow_trees)(const slhdsa_hasher *hasher, tree_kind kind, const slhdsa_tree *trees,
                       size_t count);
    /* Writes each chain's value at its digit. The digits must not fall along the list. */
    void (*sign_chains)(const slhdsa_hasher *hasher, const slhdsa_tree *trees,
                        const slhdsa_chain *chains, size_t count, uint8_t *values);

    /* Takes chains of one key pair from their digits to their ends, in the same order. `ends` may
     * be `values`. */
    void (*finish_chains)(const slhdsa_hasher *hasher, const slhdsa_place *place,
                          const slhdsa_chain *chains, size_t count, const uint8_t *values,
                          uint8_t *ends);
    /* Writes the roots that some FORS trees' parts of a signature lead to. */
    void (*climb_fors)(const slhdsa_hasher *hasher, const slhdsa_tree *trees, size_t count,
                       const uint8_t *parts);
    /* Writes the roots of up to `lanes` claims of one set and back end. NULL for one lane. */
    void (*find_roots)(slhdsa_claim *claims, size_t count);
} slhdsa_kernels;

extern const slhdsa_kernels slhdsa_sha2_portable, slhdsa_shake_portable;
/* Those of SHA-2, then those of SHAKE. */
extern const slhdsa_kernels *const slhdsa_kernels_by_width[WIDTH_COUNT][2];

INLINE const slhdsa_kernels *kernels_of(const slhdsa_hasher *hasher)
{
    (void)hasher;
    return FIXED_OR(HAS_KECCAK ? &slhdsa_shake_portable : &slhdsa_sha2_portable, hasher->kernels);
}

/* The digit of each chain, for a message of n bytes. */
void slhdsa_split_digits(uint8_t digits[MAX_CHAINS], const uint8_t *message, size_t n);
/* Lists chains `first` to `first` + `count` - 1 of `trees` WOTS+ signatures, by rising digit. Their
 * messages follow each other, and their values are a layer of a signature apart. */
void slhdsa_list_chains(slhdsa_chain *chains, const slhdsa_params *params, const uint8_t *messages,
                        size_t trees, size_t first, size_t count);

/* An XMSS tree with no results yet. */
INLINE slhdsa_tree xmss_tree(slhdsa_place place)
{
    return (slhdsa_tree){.place = place, .chosen = place.leaf};
}

#endif
