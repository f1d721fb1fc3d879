/* The parameter sets of XMSS and XMSS^MT. XMSS is the case of one layer. */
#ifndef STATEFUL_XMSS_H
#define STATEFUL_XMSS_H

#include "family.h"

/* The number that starts the input of each function. */
typedef enum xmss_domain { XMSS_F, XMSS_H, XMSS_H_MSG, XMSS_PRF, XMSS_PRF_KEYGEN } xmss_domain;

/* The words of an address. The first three are the same throughout a tree. */
enum { LAYER, TREE_HIGH, TREE_LOW, TYPE, LEAF, CHAIN, POSITION, KEY_AND_MASK, ADDRESS_WORDS };
enum { HEIGHT = CHAIN, INDEX = POSITION };

/* 131 chains make an L-tree whose whole subtrees have heights from 0 to 7. */
enum { L_TREE_HEIGHTS = 8 };

enum { XMSS_WIDTH = 4 };

INLINE size_t xmss_domain_bytes(unsigned n)
{
    return n == 24 ? 4 : n;
}

INLINE size_t xmss_index_bytes(const stateful_params *params)
{
    return params->levels == 1 ? 4 : CEIL_DIV(params->levels * params->heights[0], 8);
}

/* A signature is its index, r, and then the chains and the path of each layer from the bottom. */
INLINE size_t xmss_layer_offset(const stateful_params *params, unsigned layer)
{
    const size_t layer_nodes = chain_count(params->n, params->widths[0]) + params->heights[0];
    return xmss_index_bytes(params) + params->n * (1 + layer * layer_nodes);
}

/* The set of a public key, which is u32(type) || root || SEED. */
stateful_status stateful_xmss_read_key(stateful_params *params, stateful_scheme scheme,
                                       const uint8_t *public_key, size_t length);

stateful_status stateful_xmss_parse(stateful_params *params, stateful_scheme scheme,
                                    const char *text);
stateful_status stateful_xmss_inspect(stateful_key_info *info, stateful_scheme scheme,
                                      const uint8_t *public_key, size_t length);

#endif
