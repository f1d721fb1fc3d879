/* The crowns' leaves of a key's top XMSS trees, which are public. Threads share it without a lock.
 *
 * Trees are numbered from the top, layer by layer, and those with the lowest numbers have a slot.
 * The nodes above those leaves are under a five-hundredth of a tree's cost, and are not kept. */
#ifndef SLHDSA_CACHE_H
#define SLHDSA_CACHE_H

#include <stdatomic.h>

#include "hasher.h"

typedef struct slhdsa_cache {
    const slhdsa_params *params;
    size_t slots;
    atomic_bool used; /* a key that signs once allocates nothing */
    /* A state for each slot, then the leaves of each. */
    _Atomic(atomic_uchar *) memory;
} slhdsa_cache;

void slhdsa_cache_init(slhdsa_cache *cache, const slhdsa_params *params, size_t bytes);
void slhdsa_cache_free(slhdsa_cache *cache);
/* Allocates the memory, unless it is there. Until then, the cache keeps nothing. */
slhdsa_status slhdsa_cache_open(slhdsa_cache *cache);

slhdsa_place slhdsa_cache_place(const slhdsa_cache *cache, size_t slot);
/* A crown's leaves, which are not to be changed; or NULL. */
uint8_t *slhdsa_cache_find(slhdsa_cache *cache, const slhdsa_place *place);
/* Copies a crown's leaves, if it has a slot that is still empty. */
void slhdsa_cache_keep(slhdsa_cache *cache, const slhdsa_place *place, const uint8_t *leaves);

#endif
