#include "cache.h"

#include <stdlib.h>

enum { EMPTY, FILLING, READY };

void slhdsa_cache_init(slhdsa_cache *cache, const slhdsa_params *params, size_t bytes)
{
    /* No memory holds as many trees as the lowest layer has, so a slot always names a real one. */
    const size_t fit = MIN(bytes / (1 + crown_bytes(params)), UINT32_MAX);
    size_t in_whole_layers = 0;
    uint64_t next_layer = 1;
    for (; fit - in_whole_layers >= next_layer; next_layer <<= params->xmss_height)
        in_whole_layers += (size_t)next_layer;
    /* Under a sixteenth of a layer is not worth its memory, nor the time to warm it. */
    const bool worthwhile = fit - in_whole_layers >= next_layer / 16;
    *cache = (slhdsa_cache){.params = params, .slots = worthwhile ? fit : in_whole_layers};
}

void slhdsa_cache_free(slhdsa_cache *cache)
{
    free(cache->memory);
}

slhdsa_status slhdsa_cache_open(slhdsa_cache *cache)
{
    if (cache->slots == 0 || cache->memory != NULL)
        return SLHDSA_OK;
    atomic_uchar *none = NULL;
    atomic_uchar *memory = calloc(cache->slots, 1 + crown_bytes(cache->params));
    if (memory == NULL)
        return SLHDSA_ERROR_MEMORY;
    if (!atomic_compare_exchange_strong(&cache->memory, &none, memory))
        free(memory);
    return SLHDSA_OK;
}

slhdsa_place slhdsa_cache_place(const slhdsa_cache *cache, size_t slot)
{
    slhdsa_place place = {.tree = slot, .layer = (uint32_t)cache->params->layers - 1};
    for (uint64_t trees = 1; place.tree >= trees; trees <<= cache->params->xmss_height) {
        place.tree -= trees;
        place.layer--;
    }
    return place;
}

/* The state of a tree's slot, and its leaves; or NULL if it has none. */
static atomic_uchar *find_slot(slhdsa_cache *cache, const slhdsa_place *place, uint8_t **leaves)
{
    const slhdsa_params *params = cache->params;
    atomic_uchar *memory = cache->memory;
    uint64_t above = 0;
    for (size_t layer = params->layers - 1; layer > place->layer && above < cache->slots; layer--)
        above = (above << params->xmss_height) + 1;
    if (memory == NULL || above >= cache->slots || place->tree >= cache->slots - above)
        return NULL;
    const size_t slot = (size_t)(above + place->tree);
    *leaves = (uint8_t *)memory + cache->slots + slot * crown_bytes(params);
    return memory + slot;
}

uint8_t *slhdsa_cache_find(slhdsa_cache *cache, const slhdsa_place *place)
{
    uint8_t *leaves = NULL;
    const atomic_uchar *state = find_slot(cache, place, &leaves);
    return state != NULL && *state == READY ? leaves : NULL;
}

void slhdsa_cache_keep(slhdsa_cache *cache, const slhdsa_place *place, const uint8_t *leaves)
{
    uint8_t *kept = NULL;
    unsigned char empty = EMPTY;
    atomic_uchar *state = find_slot(cache, place, &kept);
    if (state != NULL && atomic_compare_exchange_strong(state, &empty, FILLING)) {
        memcpy(kept, leaves, crown_bytes(cache->params));
        *state = READY;
    }
}
