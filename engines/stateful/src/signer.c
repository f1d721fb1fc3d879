/* A signer's memory. Nothing is allocated after this, so signing cannot fail half-way. */
#include "signer.h"

#include <stdlib.h>

#include "hash/secrets.h"
#include "lms.h"

enum { MAX_CACHED_HEIGHT = 15 };

INLINE size_t public_seed_bytes(const stateful_params *params)
{
    return params->scheme == STATEFUL_HSS ? LMS_NAME_BYTES : params->n;
}

static void shape_levels(stateful_signer *signer, unsigned cached_height)
{
    for (unsigned i = 0; i < signer->key.params.levels; i++) {
        signer_level *level = &signer->levels[i];
        const unsigned height = signer->key.params.heights[i];
        /* A crown of less than half the tree would save less memory than its twigs then took. */
        const unsigned crown = MIN(height, MAX(cached_height, (height + 1) / 2));
        level->crowns[0] = level->crowns[1] = (slice){.low = height - crown, .high = height};
        level->twigs[0] = level->twigs[1] = (slice){.high = height - crown};
    }
}

static stateful_signer *allocate(const stateful_signer *plan)
{
    const stateful_params *params = &plan->key.params;
    size_t bytes = sizeof *plan + params->signature_bytes;
    for (size_t i = 0; i < slice_count(plan); i++)
        bytes += slice_nodes(slice_at(plan, i)) * params->n;
    stateful_signer *signer = calloc(1, bytes);
    if (signer == NULL)
        return NULL;
    *signer = *plan;
    uint8_t *nodes = signer->upper_parts + params->signature_bytes;
    for (size_t i = 0; i < slice_count(signer); i++) {
        slice_at(signer, i)->nodes = nodes;
        nodes += slice_nodes(slice_at(signer, i)) * params->n;
    }
    return signer;
}

stateful_status stateful_signer_load(stateful_signer **signer, const stateful_params *params,
                                     const uint8_t *seed, unsigned cached_height,
                                     const engine_options *options, const engine_backend *backend)
{
    const size_t seed_length = params->seed_bytes;
    stateful_signer plan = {
        .key = {*params, family_of(params->scheme), cthash_hashing(backend), NULL},
        .options = *options};
    shape_levels(&plan, cached_height > 0 ? cached_height : MAX_CACHED_HEIGHT);
    stateful_signer *made = allocate(&plan);
    if (made == NULL)
        return STATEFUL_ERROR_MEMORY;
    made->key.seed = engine_secret_alloc(options, seed_length);
    if (made->key.seed == NULL) {
        free(made);
        return STATEFUL_ERROR_MEMORY;
    }
    memcpy(made->key.seed, seed, seed_length);
    ct_classify(made->key.seed, seed_length);
    /* The end of the seed is in the public key. */
    ct_declassify(made->key.seed + seed_length - public_seed_bytes(&made->key.params),
                  public_seed_bytes(&made->key.params));
    *signer = made;
    return STATEFUL_OK;
}

/* The sizes that the signer relies on come from the name, and not from the caller's struct. */
static bool parse_again(stateful_params *parsed, const stateful_params *given)
{
    return memchr(given->name, '\0', sizeof given->name) != NULL &&
           stateful_params_parse(parsed, given->scheme, given->name) == STATEFUL_OK &&
           parsed->signature_bytes == given->signature_bytes &&
           parsed->public_key_bytes == given->public_key_bytes;
}

stateful_status stateful_signer_new(stateful_signer **signer, const stateful_params *params,
                                    const uint8_t *seed, size_t seed_length,
                                    const stateful_options *options)
{
    if (signer == NULL)
        return STATEFUL_ERROR_ARGUMENT;
    *signer = NULL;
    const stateful_options given = options != NULL ? *options : (stateful_options){0};
    stateful_params parsed;
    if (params == NULL || seed == NULL || given.cached_height > MAX_CACHED_HEIGHT ||
        !parse_again(&parsed, params))
        return STATEFUL_ERROR_ARGUMENT;
    engine_options settled = {COMMON_OPTIONS(&given)};
    const engine_backend *backend = NULL;
    const engine_status status = engine_settle(&settled, &stateful_choice, &backend);
    if (status != ENGINE_OK)
        return status == ENGINE_ERROR_BACKEND ? STATEFUL_ERROR_BACKEND : STATEFUL_ERROR_ARGUMENT;
    if (seed_length != parsed.seed_bytes)
        return STATEFUL_ERROR_SEED_LENGTH;
    return stateful_signer_load(signer, &parsed, seed, given.cached_height, &settled, backend);
}

void stateful_signer_free(stateful_signer *signer)
{
    if (signer == NULL)
        return;
    engine_secret_free(&signer->options, signer->key.seed, signer->key.params.seed_bytes);
    free(signer);
}

void stateful_signer_watch(stateful_signer *signer, stateful_progress *progress, void *context)
{
    if (signer == NULL)
        return;
    signer->progress = progress;
    signer->progress_context = context;
}
