/* The parameters of FIPS 205, table 2. Every set has w = 16. */
#ifndef SLHDSA_PARAMS_H
#define SLHDSA_PARAMS_H

#include "hash/compiler.h"
#include "rows.h"
#include "slhdsa.h"

enum {
    MAX_N = FIXED_OR(FIXED_N, 32),
    MAX_LAYERS = 22,
    MAX_XMSS_HEIGHT = 9,
    MAX_CROWN_HEIGHT = 4,
    MAX_FORS_HEIGHT = 14,
    MAX_FORS_TREES = 35,
    MAX_CHAINS = 2 * MAX_N + 3,
    MAX_DIGEST = MAX_N == 16 ? 34 : 49,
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

/* clang-format off */
#define SLHDSA_PARAMS(name, shake, sphincs, n, d, h, a, k)                                         \
    {{name, (n) / 4 - 3, shake, sphincs, 2 * (size_t)(n), 4 * (size_t)(n),                         \
      SLHDSA_SIGNATURE_BYTES((size_t)(n), d, h, a, k), 3 * (size_t)(n), n},                        \
     n, d, h, a, k, 2 * (n) + 3}
/* clang-format on */

extern const slhdsa_params slhdsa_fixed_params;
/* The `params` of a hasher or a hash. */
#define PARAMS(holder) params_of(&(holder)->params->set)

INLINE const slhdsa_params *params_of(const slhdsa_set *set)
{
    (void)set;
    return FIXED_OR(&slhdsa_fixed_params, (const slhdsa_params *)set);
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
