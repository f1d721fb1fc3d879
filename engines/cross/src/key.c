/* Key generation, and the expansion of packed keys. */
#include "key.h"

#include <stdlib.h>

#include "derive.h"
#include "hash/secrets.h"
#include "rounds.h"

_Static_assert(sizeof(secret_part) <= CROSS_MAX_SECRET_PART_BYTES, "cross.h promises this");

static size_t key_bytes(const cross_rounds *rounds)
{
    return ROUND_UP(sizeof(cross_key) + rounds->key_bytes, ALIGNMENT);
}

static cross_status allocate(cross_key **key, const cross_set *set, const engine_options *options,
                             const engine_backend *backend)
{
    const cross_params *params = params_of(set);
    const cross_rounds *rounds = cross_rounds_for(backend->arithmetic, params->shape);
    *key = aligned_alloc(ALIGNMENT, key_bytes(rounds));
    if (*key == NULL)
        return CROSS_ERROR_MEMORY;
    memset(*key, 0, key_bytes(rounds));
    (*key)->params = params;
    (*key)->backend = backend;
    (*key)->rounds = rounds;
    (*key)->options = *options;
    return CROSS_OK;
}

/* Key generation, steps 2 to 4. */
static NOINLINE cross_status expand_secret(cross_key *key, const uint8_t *secret_key)
{
    const cross_params *params = key->params;
    const size_t seed_bytes = params->set.secret_key_bytes;
    uint8_t seed_e[CROSS_MAX_SECRET_KEY_BYTES];
    uint8_t *seed_pk = key->public_key;
    cthash_sponge xof;

    key->secret = key->options.secret_alloc
                      ? key->options.secret_alloc(key->options.context, sizeof(secret_part))
                      : &key->own_secret;
    if (key->secret == NULL)
        return CROSS_ERROR_MEMORY;
    memset(key->secret, 0, sizeof(secret_part));
    memcpy(key->secret->secret_key, secret_key, seed_bytes);
    xof_init(&xof, key);
    cross_key_seeds(&xof, params, seed_e, seed_pk, secret_key);

    if (!key->rounds->expand_matrices(key, seed_pk))
        return CROSS_ERROR_MEMORY;
    key->rounds->derive_syndrome(key, seed_e, key->public_key + seed_bytes);
    ct_declassify(key->public_key, params->set.public_key_bytes);
    return CROSS_OK;
}

static cross_status expand_public(cross_key *key, const uint8_t *public_key)
{
    const cross_set *set = &key->params->set;
    memcpy(key->public_key, public_key, set->public_key_bytes);
    if (!key->rounds->load_syndrome(key, public_key + set->secret_key_bytes))
        return CROSS_ERROR_KEY_ENCODING;
    return key->rounds->expand_matrices(key, public_key) ? CROSS_OK : CROSS_ERROR_MEMORY;
}

cross_status cross_check_public_key(const cross_set *set, const uint8_t *public_key, size_t length)
{
    const cross_status status = cross_check_key_length(set, public_key, length, false);
    if (status != CROSS_OK)
        return status;
    const cross_rounds *rounds = cross_rounds_for(WIDTH_PORTABLE, params_of(set)->shape);
    return rounds->load_syndrome(NULL, public_key + set->secret_key_bytes)
               ? CROSS_OK
               : CROSS_ERROR_KEY_ENCODING;
}

cross_status cross_key_load(cross_key **key, const cross_set *set, const uint8_t *packed,
                            bool secret, const engine_options *options,
                            const engine_backend *backend)
{
    cross_status status = allocate(key, set, options, backend);
    if (status == CROSS_OK)
        status = secret ? expand_secret(*key, packed) : expand_public(*key, packed);
    if (secret)
        cthash_wipe_stack();
    if (status != CROSS_OK) {
        cross_key_free(*key);
        *key = NULL;
    }
    return status;
}

static cross_status make_key(cross_key **key, const cross_set *set, const uint8_t *packed,
                             size_t length, bool secret, const cross_key_options *given)
{
    if (key == NULL)
        return CROSS_ERROR_ARGUMENT;
    *key = NULL;
    engine_options options = given ? (engine_options){COMMON_OPTIONS(given)} : (engine_options){0};
    const engine_backend *backend = NULL;
    cross_status status = cross_check_key_length(set, packed, length, secret);
    if (status == CROSS_OK)
        status = (cross_status)engine_settle(&options, &cross_choice, &backend);
    return status == CROSS_OK ? cross_key_load(key, set, packed, secret, &options, backend)
                              : status;
}

cross_status cross_key_from_secret(cross_key **key, const cross_set *set, const uint8_t *secret_key,
                                   size_t length)
{
    return make_key(key, set, secret_key, length, true, NULL);
}

cross_status cross_key_from_public(cross_key **key, const cross_set *set, const uint8_t *public_key,
                                   size_t length)
{
    return make_key(key, set, public_key, length, false, NULL);
}

cross_status cross_key_from_secret_with(cross_key **key, const cross_set *set,
                                        const uint8_t *secret_key, size_t length,
                                        const cross_key_options *options)
{
    return make_key(key, set, secret_key, length, true, options);
}

cross_status cross_key_from_public_with(cross_key **key, const cross_set *set,
                                        const uint8_t *public_key, size_t length,
                                        const cross_key_options *options)
{
    return make_key(key, set, public_key, length, false, options);
}

const uint8_t *cross_key_public(const cross_key *key)
{
    return key ? key->public_key : NULL;
}

void cross_key_free(cross_key *key)
{
    if (key != NULL && key->secret != NULL) {
        cthash_wipe(key->secret, sizeof(secret_part));
        if (key->options.secret_free != NULL)
            key->options.secret_free(key->options.context, key->secret, sizeof(secret_part));
        cthash_wipe(key, key_bytes(key->rounds));
    }
    free(key);
}
