/* The parameters of FIPS 205, table 2. Every set has w = 16. */
#ifndef SLHDSA_PARAMS_H
#define SLHDSA_PARAMS_H

#include "hash/compiler.h"
#include "slhdsa.h"

enum {
    MAX_N = 32,
    MAX_LAYERS = 22,
    MAX_XMSS_HEIGHT = 9,
    MAX_CROWN_HEIGHT = 4,
    MAX_FORS_HEIGHT = 14,
    MAX_FORS_TREES = 35,
    MAX_CHAINS = 67,
    MAX_DIGEST = 49,
    LAST_DIGIT = 15,
};

typedef struct slhdsa_params {
    slhdsa_set set;
    size_t n;
    size_t layers;      /* d */
    size_t xmss_height; /* h' */
    size_t fors_height; /* a */
    size_t fors_trees;  /* k */
    size_t chains;      /* len */
} slhdsa_params;

INLINE const slhdsa_params *params_of(const slhdsa_set *set)
{
    return (const slhdsa_params *)set;
}

/* One FORS tree's part of a signature: a secret, and its path. */
INLINE size_t fors_tree_bytes(const slhdsa_params *params)
{
    return (1 + params->fors_height) * params->n;
}

/* One layer's part: a WOTS+ signature, and its path. */
INLINE size_t layer_bytes(const slhdsa_params *params)
{
    return (params->chains + params->xmss_height) * params->n;
}

/* An XMSS tree is a crown, whose leaves are the roots of at most 16 twigs. With the crown's leaves
 * at hand, a path costs one twig. In the f sets a twig is just a leaf. */
INLINE size_t crown_height(const slhdsa_params *params)
{
    return MIN(params->xmss_height, (size_t)MAX_CROWN_HEIGHT);
}

INLINE size_t twig_height(const slhdsa_params *params)
{
    return params->xmss_height - crown_height(params);
}

/* The leaves of one crown. */
INLINE size_t crown_bytes(const slhdsa_params *params)
{
    return params->n << crown_height(params);
}

#endif
