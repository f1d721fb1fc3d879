#ifndef SLHDSA_KEY_H
#define SLHDSA_KEY_H

#include "cache.h"

struct slhdsa_key {
    slhdsa_hasher hasher; /* without masks, which each task adds to a copy */
    slhdsa_key_options options;
    uint8_t public_key[2 * MAX_N];
    uint8_t *secret;     /* NULL for a public key */
    slhdsa_cache *cache; /* the part that signing changes */
    slhdsa_cache cache_itself;
};

#endif
