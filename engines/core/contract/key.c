#include <stdatomic.h>
#include <stdlib.h>

#include "front.h"

static engine_status check_bytes(const engine_set *set, engine_form form, const uint8_t *bytes,
                                 size_t length)
{
    const size_t lengths[] = {set->public_key_bytes, set->secret_key_bytes, set->seed_bytes};
    const bool family = set->features & ENGINE_ANY_OF_FAMILY;
    if (family && form != FROM_PUBLIC)
        return ENGINE_ERROR_UNSUPPORTED;
    if (family ? length == 0 || length > lengths[form] : length != lengths[form])
        return ENGINE_ERROR_KEY_LENGTH;
    if (bytes == NULL)
        return ENGINE_ERROR_ARGUMENT;
    return form == FROM_PUBLIC && set->operations->check_public != NULL
               ? set->operations->check_public(set, bytes, length)
               : ENGINE_OK;
}

static engine_status fill(engine_key *key, engine_form form, const uint8_t *bytes, size_t length)
{
    const engine_operations *operations = key->set.operations;
    engine_status status = engine_settle(&key->options, operations->choice, &key->backend);
    if (status != ENGINE_OK)
        return status;
    if (form == FROM_PUBLIC) {
        key->public_length = length;
        memcpy(key->public_key, bytes, length);
        return ENGINE_OK;
    }
    if (key->options.masked && !(key->set.features & ENGINE_MASKING))
        return ENGINE_ERROR_UNSUPPORTED;
    void *native = NULL;
    status = operations->load(&native, key, form, bytes, length);
    if (status == ENGINE_OK)
        atomic_init(&key->native, native);
    return status;
}

static engine_status load(engine_key **result, const engine_set *set, engine_form form,
                          const uint8_t *bytes, size_t length, const engine_options *options)
{
    if (result == NULL)
        return ENGINE_ERROR_ARGUMENT;
    *result = NULL;
    engine_status status =
        is_set(set) ? check_bytes(set, form, bytes, length) : ENGINE_ERROR_ARGUMENT;
    if (status != ENGINE_OK)
        return status;
    engine_key *key = malloc(sizeof *key + (form == FROM_PUBLIC ? length : 0));
    if (key == NULL)
        return ENGINE_ERROR_MEMORY;
    /* Field by field, or gcc clears and copies all, with instructions that are slow to start. */
    static const engine_options defaults;
    key->set = *set;
    key->options = *(options != NULL ? options : &defaults);
    key->has_secret = form != FROM_PUBLIC;
    key->public_length = set->public_key_bytes;
    atomic_init(&key->native, NULL);
    status = fill(key, form, bytes, length);
    if (status == ENGINE_OK)
        *result = key;
    else
        free(key);
    return status;
}

engine_status engine_generate(engine_key **key, const engine_set *set,
                              const engine_options *options)
{
    if (key != NULL)
        *key = NULL;
    if (key == NULL || !is_set(set))
        return ENGINE_ERROR_ARGUMENT;
    if (set->features & ENGINE_ANY_OF_FAMILY)
        return ENGINE_ERROR_UNSUPPORTED;
    uint8_t seed[ENGINE_MAX_RANDOM_BYTES];
    engine_options settled = options != NULL ? *options : (engine_options){0};
    const engine_backend *backend = NULL;
    engine_status status = engine_settle(&settled, set->operations->choice, &backend);
    if (status == ENGINE_OK)
        status = engine_draw(&settled, seed, set->seed_bytes);
    if (status == ENGINE_OK)
        status = load(key, set, FROM_SEED, seed, set->seed_bytes, options);
    cthash_wipe(seed, set->seed_bytes);
    return status;
}

engine_status engine_key_from_seed(engine_key **key, const engine_set *set, const uint8_t *seed,
                                   size_t length, const engine_options *options)
{
    return load(key, set, FROM_SEED, seed, length, options);
}

engine_status engine_key_from_secret(engine_key **key, const engine_set *set,
                                     const uint8_t *secret_key, size_t length,
                                     const engine_options *options)
{
    return load(key, set, FROM_SECRET, secret_key, length, options);
}

engine_status engine_key_from_public(engine_key **key, const engine_set *set,
                                     const uint8_t *public_key, size_t length,
                                     const engine_options *options)
{
    return load(key, set, FROM_PUBLIC, public_key, length, options);
}

void engine_key_free(engine_key *key)
{
    if (key != NULL && key->native != NULL)
        key->set.operations->free(key->native);
    free(key);
}

/* Many public keys are never used: a server's own chain, the other roots of a trust store. Of
 * threads that race to expand one, the first to finish wins. */
void *engine_key_native(const engine_key *key)
{
    void *first = key != NULL ? key->native : NULL;
    if (key == NULL || first != NULL)
        return first;
    const engine_operations *operations = key->set.operations;
    void *own = NULL;
    if (operations->load(&own, key, FROM_PUBLIC, key->public_key, key->public_length) != ENGINE_OK)
        return NULL;
    if (atomic_compare_exchange_strong(&((engine_key *)key)->native, &first, own))
        return own;
    operations->free(own);
    return first;
}

engine_status engine_open(void **native, const engine_key *key, engine_kind kind, bool secret)
{
    if (key->set.kind != kind)
        return ENGINE_ERROR_UNSUPPORTED;
    if (secret && !key->has_secret)
        return ENGINE_ERROR_NO_SECRET;
    *native = engine_key_native(key);
    return *native != NULL ? ENGINE_OK : ENGINE_ERROR_MEMORY;
}

const engine_set *engine_key_set(const engine_key *key)
{
    return key != NULL ? &key->set : NULL;
}

const uint8_t *engine_key_public(const engine_key *key, size_t *length)
{
    if (length != NULL)
        *length = key != NULL ? key->public_length : 0;
    if (key == NULL)
        return NULL;
    return key->has_secret ? key->set.operations->public_key(key->native) : key->public_key;
}

engine_status engine_key_export(const engine_key *key, uint8_t *secret_key)
{
    if (key == NULL || secret_key == NULL)
        return ENGINE_ERROR_ARGUMENT;
    if (!key->has_secret)
        return zero_on_error(ENGINE_ERROR_NO_SECRET, secret_key, key->set.secret_key_bytes);
    key->set.operations->export_secret(key->native, secret_key);
    return ENGINE_OK;
}

engine_status engine_key_check(const engine_key *key)
{
    if (key == NULL)
        return ENGINE_ERROR_ARGUMENT;
    if (!key->has_secret)
        return ENGINE_ERROR_NO_SECRET;
    return key->set.operations->check ? key->set.operations->check(key->native) : ENGINE_OK;
}
