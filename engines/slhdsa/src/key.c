/* Key objects: making them, and all that they do but sign. */
#include "key.h"

#include <stdlib.h>

#include "hash/secrets.h"
#include "root.h"
#include "tasks.h"
#include "twigs.h"
#include "verify.h"

static size_t secret_bytes(const slhdsa_key *key)
{
    return (key->options.masked ? 4 : 2) * key->hasher.params->n;
}

void slhdsa_key_free(slhdsa_key *key)
{
    if (key == NULL)
        return;
    engine_secret_free(&key->options, key->secret, secret_bytes(key));
    slhdsa_cache_free(key->cache);
    free(key);
}

static slhdsa_status take_secret(slhdsa_key *key, const uint8_t *secret)
{
    const engine_options *options = &key->options;
    const size_t length = 2 * key->hasher.params->n;
    key->secret = engine_secret_alloc(options, secret_bytes(key));
    if (key->secret == NULL)
        return SLHDSA_ERROR_MEMORY;
    key->hasher.secret = key->secret;
    if (options->masked && engine_draw(options, key->secret + length, length) != ENGINE_OK)
        return SLHDSA_ERROR_RANDOMNESS;
    for (size_t i = 0; i < length; i++)
        key->secret[i] = secret[i] ^ (options->masked ? key->secret[length + i] : 0);
    return SLHDSA_OK;
}

static void grow_root(const slhdsa_hasher *hasher, void *root, size_t unit)
{
    (void)unit;
    slhdsa_grow_root(hasher, root);
}

static slhdsa_status compute_root(const slhdsa_key *key, uint8_t *root)
{
    slhdsa_tasks tasks;
    const slhdsa_status status = slhdsa_tasks_begin(&tasks, key);
    if (status == SLHDSA_OK)
        slhdsa_tasks_run(&tasks, grow_root, root, 1);
    slhdsa_tasks_end(&tasks);
    return status;
}

slhdsa_status slhdsa_key_load(slhdsa_key **result, const slhdsa_set *set, const uint8_t *bytes,
                              size_t length, bool secret, const engine_options *options,
                              const engine_backend *backend)
{
    const size_t n = params_of(set)->n;
    slhdsa_key *key = malloc(sizeof *key);
    if (key == NULL)
        return SLHDSA_ERROR_MEMORY;
    *key = (slhdsa_key){.options = *options, .cache = &key->cache_itself};
    const size_t public_at = secret ? 2 * n : 0;
    memcpy(key->public_key, bytes + public_at, length - public_at);
    ct_declassify(key->public_key, length - public_at);
    slhdsa_hasher_init(&key->hasher, set, cthash_hashing(backend), key->public_key, NULL);
    slhdsa_cache_init(key->cache, params_of(set),
                      options->cache_bytes > 0 ? options->cache_bytes : SLHDSA_DEFAULT_CACHE_BYTES);
    slhdsa_status status = secret ? take_secret(key, bytes) : SLHDSA_OK;
    if (status == SLHDSA_OK && length == set->seed_bytes)
        status = compute_root(key, key->public_key + n);
    if (status == SLHDSA_OK)
        *result = key;
    else
        slhdsa_key_free(key);
    return status;
}

static slhdsa_status load(slhdsa_key **key, const slhdsa_set *set, key_form form,
                          const uint8_t *bytes, size_t length, const slhdsa_key_options *given)
{
    if (key != NULL)
        *key = NULL;
    if (key == NULL || set == NULL)
        return SLHDSA_ERROR_ARGUMENT;
    if (length != form * params_of(set)->n)
        return SLHDSA_ERROR_KEY_LENGTH;
    if (bytes == NULL)
        return SLHDSA_ERROR_ARGUMENT;
    engine_options options = {0};
    if (given != NULL)
        options = (engine_options){COMMON_OPTIONS(given), .cache_bytes = given->cache_bytes,
                                   .masked = given->masked,
                                   .verify_after_sign = given->verify_after_sign};
    if (options.masked && !set->shake && form != PUBLIC_KEY)
        return SLHDSA_ERROR_MASKING;
    if (options.parallel_for == NULL)
        options.threads = 0; /* slhdsa.h allows that */
    const engine_backend *backend = NULL;
    const engine_status status = engine_settle(&options, &slhdsa_choice_of_backend, &backend);
    return status == ENGINE_OK
               ? slhdsa_key_load(key, set, bytes, length, form != PUBLIC_KEY, &options, backend)
               : (slhdsa_status)status;
}

slhdsa_status slhdsa_key_from_secret(slhdsa_key **key, const slhdsa_set *set,
                                     const uint8_t *secret_key, size_t length,
                                     const slhdsa_key_options *options)
{
    return load(key, set, SECRET_KEY, secret_key, length, options);
}

slhdsa_status slhdsa_key_from_public(slhdsa_key **key, const slhdsa_set *set,
                                     const uint8_t *public_key, size_t length,
                                     const slhdsa_key_options *options)
{
    return load(key, set, PUBLIC_KEY, public_key, length, options);
}

slhdsa_status slhdsa_key_from_seed(slhdsa_key **key, const slhdsa_set *set, const uint8_t *seed,
                                   size_t length, const slhdsa_key_options *options)
{
    return load(key, set, SEED, seed, length, options);
}

const uint8_t *slhdsa_key_public(const slhdsa_key *key)
{
    return key != NULL ? key->public_key : NULL;
}

slhdsa_status slhdsa_key_export(const slhdsa_key *key, uint8_t *secret_key)
{
    if (key == NULL || secret_key == NULL)
        return SLHDSA_ERROR_ARGUMENT;
    if (key->secret == NULL)
        return SLHDSA_ERROR_NO_SECRET;
    const size_t half = 2 * key->hasher.params->n;
    for (size_t i = 0; i < half; i++)
        secret_key[i] = key->secret[i] ^ (key->options.masked ? key->secret[half + i] : 0);
    memcpy(secret_key + half, key->public_key, half);
    return SLHDSA_OK;
}

slhdsa_status slhdsa_key_check(const slhdsa_key *key)
{
    uint8_t root[MAX_N];
    const slhdsa_status status = compute_root(key, root);
    if (status != SLHDSA_OK)
        return status;
    return slhdsa_is_root(&key->hasher, root) ? SLHDSA_OK : SLHDSA_ERROR_KEY_MISMATCH;
}

slhdsa_status slhdsa_key_verify(const slhdsa_key *key, const uint8_t *signature,
                                size_t signature_length, const slhdsa_message *message)
{
    if (key == NULL)
        return SLHDSA_ERROR_ARGUMENT;
    return slhdsa_verify_with(&key->hasher, signature, signature_length, message);
}

/* Enough crowns for their twigs to fill any lanes. */
enum { WARMED_AT_ONCE = 16 };
_Static_assert((int)WARMED_AT_ONCE <= (int)MAX_LAYERS, "the twigs must fit their list");

typedef struct warming {
    slhdsa_twigs twigs;
    slhdsa_tree crowns[WARMED_AT_ONCE];
    uint8_t leaves[WARMED_AT_ONCE][MAX_N << MAX_CROWN_HEIGHT];
} warming;

static slhdsa_status fill_cache(slhdsa_tasks *tasks)
{
    slhdsa_cache *cache = tasks->key->cache;
    warming *it = malloc(sizeof *it);
    if (it == NULL)
        return SLHDSA_ERROR_MEMORY;
    for (size_t slot = 0; slot < cache->slots;) {
        size_t count = 0;
        for (it->twigs.count = 0; count < WARMED_AT_ONCE && slot < cache->slots; slot++) {
            it->crowns[count] = (slhdsa_tree){.place = slhdsa_cache_place(cache, slot),
                                              .leaves = it->leaves[count]};
            if (slhdsa_cache_find(cache, &it->crowns[count].place) == NULL)
                slhdsa_twigs_add(&it->twigs, cache->params, &it->crowns[count++], false);
        }
        slhdsa_tasks_run(tasks, slhdsa_twigs_grow, &it->twigs,
                         slhdsa_twigs_units(&it->twigs, &tasks->key->hasher));
        for (size_t i = 0; i < count; i++)
            slhdsa_cache_keep(cache, &it->crowns[i].place, it->leaves[i]);
    }
    free(it);
    return SLHDSA_OK;
}

slhdsa_status slhdsa_key_warm(const slhdsa_key *key)
{
    slhdsa_tasks tasks;
    slhdsa_status status = slhdsa_tasks_begin(&tasks, key);
    if (status == SLHDSA_OK)
        status = slhdsa_cache_open(key->cache);
    if (status == SLHDSA_OK)
        status = fill_cache(&tasks);
    slhdsa_tasks_end(&tasks);
    return status;
}
