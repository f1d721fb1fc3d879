/* Signing with a key object (FIPS 205, algorithm 19), in an order that fills lanes and threads.
 *
 * No tree depends on another: only the WOTS+ signatures need the root below them. So all trees are
 * grown at once, and then all chains are walked again, from their starts to their digits. */
#include <stdlib.h>

#include "hash/secrets.h"
#include "hash/system.h"
#include "message.h"
#include "root.h"
#include "tasks.h"
#include "twigs.h"
#include "verify.h"

/* Units of work, in full lanes. A FORS unit wastes a few calls near its roots. */
enum { FORS_UNIT_LEAVES = 64, CHAIN_UNIT = 2 };

/* Nothing here is secret. */
typedef struct signing {
    const engine_message *message;
    bool was_read;
    const uint8_t *randomness;
    uint8_t *hypertree; /* within the signature */
    slhdsa_choice choice;

    slhdsa_tree fors[MAX_FORS_TREES];
    slhdsa_tree layers[MAX_LAYERS];
    slhdsa_twigs twigs;
    size_t twig_units;
    size_t fors_per_unit;

    uint8_t fors_roots[MAX_FORS_TREES * MAX_N];
    uint8_t roots[(1 + MAX_LAYERS) * MAX_N]; /* what each layer signs, then PK.root */
    slhdsa_chain chains[MAX_LAYERS * MAX_CHAINS];
    uint8_t leaves[MAX_LAYERS][MAX_N << MAX_CROWN_HEIGHT]; /* of crowns that the cache lacks */
    uint8_t signature[];
} signing;

static void choose_leaves(const slhdsa_hasher *hasher, void *work, size_t unit)
{
    signing *it = work;
    (void)unit;
    it->was_read = slhdsa_randomize(hasher, it->signature, it->message, it->randomness) &&
                   slhdsa_choose(hasher, &it->choice, it->signature, it->message);
}

static void plan_trees(signing *it, const slhdsa_key *key)
{
    const slhdsa_params *params = key->hasher.params;
    const size_t n = params->n;
    uint8_t *next = it->signature + n;
    for (size_t i = 0; i < params->fors_trees; i++, next += fors_tree_bytes(params)) {
        it->fors[i] = slhdsa_fors_tree(params, &it->choice, i);
        it->fors[i].path = next + n;
        it->fors[i].root = it->fors_roots + i * n;
    }

    it->hypertree = next;
    it->twigs.count = 0;
    slhdsa_place place = it->choice.place;
    for (size_t i = 0; i < params->layers; i++, next += layer_bytes(params)) {
        slhdsa_tree *tree = &it->layers[i];
        *tree = xmss_tree(place);
        tree->path = next + params->chains * n;
        tree->root = it->roots + (i + 1) * n;
        uint8_t *kept = slhdsa_cache_find(key->cache, &place);
        tree->leaves = kept != NULL ? kept : it->leaves[i];
        slhdsa_twigs_add(&it->twigs, params, tree, kept != NULL);
        place = place_above(params, place);
    }

    const size_t lanes = key->hasher.kernels->lanes;
    it->twig_units = slhdsa_twigs_units(&it->twigs, &key->hasher);
    it->fors_per_unit = MAX(FORS_UNIT_LEAVES * lanes >> params->fors_height, 1);
}

static void grow_unit(const slhdsa_hasher *hasher, void *work, size_t unit)
{
    signing *it = work;
    if (unit < it->twig_units) {
        slhdsa_twigs_grow(hasher, &it->twigs, unit);
    } else {
        const size_t first = (unit - it->twig_units) * it->fors_per_unit;
        hasher->kernels->grow_trees(hasher, FORS, it->fors + first,
                                    MIN(it->fors_per_unit, hasher->params->fors_trees - first));
    }
}

static void find_roots(signing *it, const slhdsa_hasher *hasher)
{
    const slhdsa_params *params = hasher->params;
    slhdsa_hash hash;
    slhdsa_hash_init_at(&hash, hasher, &it->choice.place, FORS_ROOTS, it->choice.place.leaf, 0, 0);
    slhdsa_hash_update(&hash, it->fors_roots, params->fors_trees * params->n);
    slhdsa_hash_final(&hash, it->roots, params->n);
    hasher->kernels->grow_trees(hasher, CROWN, it->layers, params->layers);
}

/* The units run from the list's end, where the longest chains are. */
static void sign_unit(const slhdsa_hasher *hasher, void *work, size_t unit)
{
    const signing *it = work;
    const size_t size = CHAIN_UNIT * hasher->kernels->lanes;
    const size_t end = hasher->params->layers * hasher->params->chains - unit * size;
    const size_t count = MIN(size, end);
    hasher->kernels->sign_chains(hasher, it->layers, it->chains + end - count, count,
                                 it->hypertree);
}

static slhdsa_status sign(signing *it, slhdsa_tasks *tasks)
{
    const slhdsa_key *key = tasks->key;
    const slhdsa_hasher *hasher = &key->hasher;
    const slhdsa_params *params = hasher->params;
    slhdsa_tasks_run(tasks, choose_leaves, it, 1);
    if (!it->was_read)
        return SLHDSA_ERROR_STREAM;
    plan_trees(it, key);
    slhdsa_tasks_run(tasks, grow_unit, it,
                     it->twig_units + CEIL_DIV(params->fors_trees, it->fors_per_unit));
    find_roots(it, hasher);
    if (!slhdsa_is_root(hasher, it->roots + params->layers * params->n))
        return SLHDSA_ERROR_KEY_MISMATCH;
    slhdsa_list_chains(it->chains, params, it->roots, params->layers, 0, params->chains);
    slhdsa_tasks_run(
        tasks, sign_unit, it,
        CEIL_DIV(params->layers * params->chains, CHAIN_UNIT * hasher->kernels->lanes));

    if (key->options.verify_after_sign) {
        /* Verifying takes a signature as public, which it is about to be. */
        ct_declassify(it->signature, params->set.signature_bytes);
        const slhdsa_status status = slhdsa_verify_checked(hasher, it->signature, it->message);
        if (status != SLHDSA_OK)
            return status == SLHDSA_ERROR_STREAM ? status : SLHDSA_ERROR_FAULT;
    }
    /* Without the memory, the key just stays as fast as it is. */
    if (atomic_exchange(&key->cache->used, true))
        (void)slhdsa_cache_open(key->cache);
    for (size_t i = 0; i < params->layers; i++)
        slhdsa_cache_keep(key->cache, &it->layers[i].place, it->layers[i].leaves);
    return SLHDSA_OK;
}

/* The signature is made apart. The caller's buffer may be the message's, or seen by others, and
 * gets nothing that has not passed every check. */
slhdsa_status slhdsa_sign_checked(const slhdsa_key *key, uint8_t *signature,
                                  const engine_message *message, const uint8_t *randomness)
{
    const size_t length = key->hasher.params->set.signature_bytes;
    signing *it = malloc(sizeof *it + length);
    if (it == NULL)
        return SLHDSA_ERROR_MEMORY;
    it->message = message;
    it->randomness = randomness;
    slhdsa_tasks tasks;
    slhdsa_status status = slhdsa_tasks_begin(&tasks, key);
    if (status == SLHDSA_OK)
        status = sign(it, &tasks);
    slhdsa_tasks_end(&tasks);
    if (status == SLHDSA_OK)
        memcpy(signature, it->signature, length);
    else
        cthash_wipe(it->signature, length);
    ct_declassify(it, sizeof *it + length); /* nodes of the public trees, and the signature */
    free(it);
    return status;
}

/* `source` may be NULL. */
static slhdsa_status check_and_sign(const slhdsa_key *key, uint8_t *signature,
                                    const slhdsa_message *message, const slhdsa_source *source,
                                    const uint8_t *randomness)
{
    if (key == NULL || signature == NULL)
        return SLHDSA_ERROR_ARGUMENT;
    if (key->secret == NULL)
        return SLHDSA_ERROR_NO_SECRET;
    const slhdsa_set *set = &key->hasher.params->set;
    const slhdsa_status status = source != NULL ? slhdsa_check_source(set, message, source)
                                                : slhdsa_check_message(set, message);
    if (status != SLHDSA_OK)
        return status;
    const engine_message whole = whole_message(
        message, source != NULL ? &(engine_source){source->piece, source->context} : NULL);
    return slhdsa_sign_checked(key, signature, &whole, randomness);
}

slhdsa_status slhdsa_key_sign_with(const slhdsa_key *key, uint8_t *signature,
                                   const slhdsa_message *message, const uint8_t *randomness)
{
    return check_and_sign(key, signature, message, NULL, randomness);
}

slhdsa_status slhdsa_key_sign_source(const slhdsa_key *key, uint8_t *signature,
                                     const slhdsa_message *message, const slhdsa_source *source,
                                     const uint8_t *randomness)
{
    if (source == NULL || randomness == NULL)
        return SLHDSA_ERROR_ARGUMENT;
    return check_and_sign(key, signature, message, source, randomness);
}

slhdsa_status slhdsa_key_sign(const slhdsa_key *key, uint8_t *signature,
                              const slhdsa_message *message)
{
    uint8_t randomness[MAX_N];
    if (!cthash_random(randomness, sizeof randomness))
        return SLHDSA_ERROR_RANDOMNESS;
    ct_classify(randomness, sizeof randomness);
    const slhdsa_status status = slhdsa_key_sign_with(key, signature, message, randomness);
    cthash_wipe(randomness, sizeof randomness);
    return status;
}
