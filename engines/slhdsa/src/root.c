#include "root.h"

#include "hash/secrets.h"

void slhdsa_grow_root(const slhdsa_hasher *hasher, uint8_t *root)
{
    const slhdsa_tree top = {.place.layer = (uint32_t)PARAMS(hasher)->layers - 1, .root = root};
    kernels_of(hasher)->grow_trees(hasher, XMSS, &top, 1);
    /* It is half of the public key. */
    ct_declassify(root, PARAMS(hasher)->n);
}

bool slhdsa_is_root(const slhdsa_hasher *hasher, const uint8_t *root)
{
    const size_t n = PARAMS(hasher)->n;
    /* It is the public half of some key, whether or not of this one. */
    ct_declassify(root, n);
    return memcmp(root, hasher->public_key + n, n) == 0;
}

slhdsa_status slhdsa_check_packed(const slhdsa_set *set, key_form form, const uint8_t *key,
                                  size_t length)
{
    if (set == NULL)
        return SLHDSA_ERROR_ARGUMENT;
    if (length != form * params_of(set)->n)
        return SLHDSA_ERROR_KEY_LENGTH;
    if (key == NULL)
        return SLHDSA_ERROR_ARGUMENT;
    return slhdsa_default_backend() != NULL ? SLHDSA_OK : SLHDSA_ERROR_BACKEND;
}

static NOINLINE void root_of_seeds(const slhdsa_set *set, uint8_t *root, const uint8_t *seeds)
{
    slhdsa_hasher hasher;
    slhdsa_hasher_init(&hasher, set, slhdsa_default_backend(), seeds + 2 * params_of(set)->n,
                       seeds);
    slhdsa_grow_root(&hasher, root);
}

slhdsa_status slhdsa_derive_keys(const slhdsa_set *set, uint8_t *public_key, uint8_t *secret_key,
                                 const uint8_t *seed, size_t seed_length)
{
    if (public_key == NULL || secret_key == NULL)
        return SLHDSA_ERROR_ARGUMENT;
    const slhdsa_status status = slhdsa_check_packed(set, SEED, seed, seed_length);
    if (status != SLHDSA_OK)
        return status;
    memmove(secret_key, seed, seed_length);
    root_of_seeds(set, secret_key + seed_length, secret_key);
    memmove(public_key, secret_key + set->public_key_bytes, set->public_key_bytes);
    cthash_wipe_stack_bytes(SECRET_STACK_BYTES);
    return SLHDSA_OK;
}

slhdsa_status slhdsa_check_secret_key(const slhdsa_set *set, const uint8_t *secret_key,
                                      size_t length)
{
    const slhdsa_status status = slhdsa_check_packed(set, SECRET_KEY, secret_key, length);
    if (status != SLHDSA_OK)
        return status;
    uint8_t root[MAX_N];
    root_of_seeds(set, root, secret_key);
    cthash_wipe_stack_bytes(SECRET_STACK_BYTES);
    const bool matches = memcmp(root, secret_key + set->seed_bytes, params_of(set)->n) == 0;
    return matches ? SLHDSA_OK : SLHDSA_ERROR_KEY_MISMATCH;
}
