/* The work that runs in lanes. The files of kernels/ provide it for each hash family and width. */
#ifndef SLHDSA_KERNELS_H
#define SLHDSA_KERNELS_H

#include "hasher.h"

typedef enum tree_kind { FORS, XMSS } tree_kind;

/* A FORS or an XMSS tree, and where its results go. */
typedef struct slhdsa_tree {
    slhdsa_place place;
    uint32_t number; /* among the FORS trees; 0 for XMSS */
    uint32_t chosen; /* the leaf that signs */
    uint8_t *leaves; /* all of an XMSS tree's, or NULL to make them on the way */
    uint8_t *path;   /* the authentication path, which for FORS follows the leaf's secret */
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

typedef struct slhdsa_kernels {
    size_t lanes;

    /* Writes the paths and roots of some trees. Either all have `leaves`, or none. */
    void (*grow_trees)(const slhdsa_hasher *hasher, tree_kind kind, const slhdsa_tree *trees,
                       size_t count);
    /* Writes up to `lanes` leaves of some XMSS trees, from a multiple of `lanes`. They are numbered
     * through all the trees. */
    void (*grow_leaves)(const slhdsa_hasher *hasher, const slhdsa_tree *trees, size_t count,
                        size_t first);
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
} slhdsa_kernels;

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
