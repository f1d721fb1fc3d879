/* A signer's memory. Nothing is allocated after this, so signing cannot fail half-way. */
#include "signer.h"

#include <stdlib.h>

#include "hash/secrets.h"
#include "lms.h"

enum { MAX_CACHED_HEIGHT = 15 };

static void *default_alloc(void *context, size_t length)
{
    (void)context;
    return malloc(length);
}

static void default_free(void *context, void *memory, size_t length)
{
    (void)context;
    (void)length;
    free(memory);
}

static stateful_status settle_options(stateful_options *options)
{
    if (options->cached_height > MAX_CACHED_HEIGHT ||
        (options->secret_alloc == NULL) != (options->secret_free == NULL) ||
        (options->threads > 1 && options->parallel_for == NULL))
        return STATEFUL_ERROR_ARGUMENT;
    if (options->cached_height == 0)
        options->cached_height = MAX_CACHED_HEIGHT;
    if (options->secret_alloc == NULL) {
        options->secret_alloc = default_alloc;
        options->secret_free = default_free;
    }
    return STATEFUL_OK;
}

/* The sizes that the signer relies on come from the name, and not from the caller's struct. */
static stateful_status open_key(secret_key *key, const stateful_params *params, const char *backend)
{
    if (memchr(params->name, '\0', sizeof params->name) == NULL ||
        stateful_params_parse(&key->params, params->scheme, params->name) != STATEFUL_OK ||
        key->params.signature_bytes != params->signature_bytes ||
        key->params.public_key_bytes != params->public_key_bytes)
        return STATEFUL_ERROR_ARGUMENT;
    key->family = family_of(params->scheme);
    key->backend = backend == NULL || *backend == '\0' ? stateful_default_backend()
                                                       : cthash_backend_named(backend);
    return key->backend == NULL ? STATEFUL_ERROR_BACKEND : STATEFUL_OK;
}

INLINE size_t public_seed_bytes(const stateful_params *params)
{
    return params->scheme == STATEFUL_HSS ? LMS_NAME_BYTES : params->n;
}

static void shape_levels(stateful_signer *signer)
{
    for (unsigned i = 0; i < signer->key.params.levels; i++) {
        signer_level *level = &signer->levels[i];
        const unsigned height = signer->key.params.heights[i];
        /* A crown of less than half the tree would save less memory than its twigs then took. */
        const unsigned crown = MIN(height, MAX(signer->options.cached_height, (height + 1) / 2));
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

stateful_status stateful_signer_new(stateful_signer **signer, const stateful_params *params,
                                    const uint8_t *seed, size_t seed_length,
                                    const stateful_options *options)
{
    if (signer == NULL)
        return STATEFUL_ERROR_ARGUMENT;
    *signer = NULL;
    if (params == NULL || seed == NULL)
        return STATEFUL_ERROR_ARGUMENT;
    stateful_signer plan = {.options = options == NULL ? (stateful_options){0} : *options};
    stateful_status status = settle_options(&plan.options);
    if (status == STATEFUL_OK)
        status = open_key(&plan.key, params, plan.options.backend);
    if (status != STATEFUL_OK)
        return status;
    if (seed_length != plan.key.params.seed_bytes)
        return STATEFUL_ERROR_SEED_LENGTH;

    shape_levels(&plan);
    stateful_signer *made = allocate(&plan);
    if (made == NULL)
        return STATEFUL_ERROR_MEMORY;
    made->key.seed = plan.options.secret_alloc(plan.options.context, seed_length);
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

void stateful_signer_free(stateful_signer *signer)
{
    if (signer == NULL)
        return;
    const size_t length = signer->key.params.seed_bytes;
    cthash_wipe(signer->key.seed, length);
    signer->options.secret_free(signer->options.context, signer->key.seed, length);
    free(signer);
}

void stateful_signer_watch(stateful_signer *signer, stateful_progress *progress, void *context)
{
    if (signer == NULL)
        return;
    signer->progress = progress;
    signer->progress_context = context;
}
