/* Verifying (FIPS 205, algorithm 20). The signature is read once, in order. */
#include "verify.h"

#include "message.h"
#include "root.h"

typedef struct verifier {
    const slhdsa_hasher *hasher;
    const uint8_t *next; /* of a signature in memory, if there is no `read` */
    slhdsa_reader *read;
    void *context;
    uint8_t node[MAX_N];
} verifier;

/* The signature's next `count` nodes: where they are, or else in `buffer`. NULL on failure. */
static const uint8_t *take(verifier *it, uint8_t *buffer, size_t count)
{
    const size_t n = it->hasher->params->n;
    if (it->read == NULL) {
        it->next += count * n;
        return it->next - count * n;
    }
    for (size_t i = 0; i < count; i++) {
        if (!it->read(it->context, buffer + i * n, n))
            return NULL;
    }
    return buffer;
}

/* Algorithm 17, fors_pkFromSig. */
static NOINLINE bool read_fors(verifier *it, const slhdsa_choice *choice)
{
    const slhdsa_params *params = it->hasher->params;
    slhdsa_hash hash;
    slhdsa_hash_init_at(&hash, it->hasher, &choice->place, FORS_ROOTS, choice->place.leaf, 0, 0);
    for (size_t first = 0; first < params->fors_trees; first += FORS_TREES_AT_ONCE) {
        const size_t count = MIN(FORS_TREES_AT_ONCE, params->fors_trees - first);
        uint8_t buffer[FORS_TREES_AT_ONCE * (1 + MAX_FORS_HEIGHT) * MAX_N];
        uint8_t roots[FORS_TREES_AT_ONCE * MAX_N];
        slhdsa_tree trees[FORS_TREES_AT_ONCE];
        const uint8_t *parts = take(it, buffer, count * (1 + params->fors_height));
        if (parts == NULL)
            return false;
        for (size_t i = 0; i < count; i++) {
            trees[i] = slhdsa_fors_tree(params, choice, first + i);
            trees[i].root = roots + i * params->n;
        }
        it->hasher->kernels->climb_fors(it->hasher, trees, count, parts);
        slhdsa_hash_update(&hash, roots, count * params->n);
    }
    slhdsa_hash_final(&hash, it->node, params->n);
    return true;
}

/* Algorithm 8, wots_pkFromSig. */
static NOINLINE bool read_wots(verifier *it, const slhdsa_place *place)
{
    const slhdsa_params *params = it->hasher->params;
    slhdsa_hash hash;
    slhdsa_hash_init_at(&hash, it->hasher, place, WOTS_PK, place->leaf, 0, 0);
    for (size_t first = 0; first < params->chains; first += CHAINS_AT_ONCE) {
        const size_t count = MIN(CHAINS_AT_ONCE, params->chains - first);
        uint8_t ends[CHAINS_AT_ONCE * MAX_N];
        slhdsa_chain chains[CHAINS_AT_ONCE];
        const uint8_t *values = take(it, ends, count);
        if (values == NULL)
            return false;
        slhdsa_list_chains(chains, params, it->node, 1, first, count);
        it->hasher->kernels->finish_chains(it->hasher, place, chains, count, values, ends);
        slhdsa_hash_update(&hash, ends, count * params->n);
    }
    slhdsa_hash_final(&hash, it->node, params->n);
    return true;
}

/* The rest of algorithm 11, xmss_pkFromSig. */
static NOINLINE bool read_path(verifier *it, const slhdsa_place *place)
{
    const size_t n = it->hasher->params->n;
    for (uint32_t height = 0; height < it->hasher->params->xmss_height; height++) {
        uint8_t buffer[MAX_N];
        const uint8_t *sibling = take(it, buffer, 1);
        if (sibling == NULL)
            return false;
        const uint32_t index = place->leaf >> height;
        slhdsa_hash hash;
        slhdsa_hash_init_at(&hash, it->hasher, place, TREE, 0, height + 1, index / 2);
        slhdsa_hash_update(&hash, index % 2 ? sibling : it->node, n);
        slhdsa_hash_update(&hash, index % 2 ? it->node : sibling, n);
        slhdsa_hash_final(&hash, it->node, n);
    }
    return true;
}

static slhdsa_status verify(verifier *it, const slhdsa_message *message)
{
    const slhdsa_params *params = it->hasher->params;
    const slhdsa_status status = slhdsa_check_message(&params->set, message);
    if (status != SLHDSA_OK)
        return status;
    const uint8_t *r = take(it, it->node, 1);
    if (r == NULL)
        return SLHDSA_ERROR_STREAM;
    slhdsa_choice choice;
    slhdsa_choose(it->hasher, &choice, r, message);
    if (!read_fors(it, &choice))
        return SLHDSA_ERROR_STREAM;
    for (slhdsa_place at = choice.place; at.layer < params->layers; at = place_above(params, at)) {
        if (!read_wots(it, &at) || !read_path(it, &at))
            return SLHDSA_ERROR_STREAM;
    }
    return slhdsa_is_root(it->hasher, it->node) ? SLHDSA_OK : SLHDSA_ERROR_SIGNATURE;
}

slhdsa_status slhdsa_verify_with(const slhdsa_hasher *hasher, const uint8_t *signature,
                                 size_t length, const slhdsa_message *message)
{
    if (length != hasher->params->set.signature_bytes)
        return SLHDSA_ERROR_SIGNATURE_LENGTH;
    if (signature == NULL)
        return SLHDSA_ERROR_ARGUMENT;
    return verify(&(verifier){.hasher = hasher, .next = signature}, message);
}

static slhdsa_status load_public_key(slhdsa_hasher *hasher, const slhdsa_set *set,
                                     const uint8_t *public_key, size_t length)
{
    if (set == NULL)
        return SLHDSA_ERROR_ARGUMENT;
    const cthash_backend *backend = NULL;
    const slhdsa_status status =
        slhdsa_check_packed(&backend, public_key, length, set->public_key_bytes);
    if (status == SLHDSA_OK)
        slhdsa_hasher_init(hasher, set, backend, public_key, NULL);
    return status;
}

slhdsa_status slhdsa_verify(const slhdsa_set *set, const uint8_t *signature,
                            size_t signature_length, const slhdsa_message *message,
                            const uint8_t *public_key, size_t public_key_length)
{
    slhdsa_hasher hasher;
    const slhdsa_status status = load_public_key(&hasher, set, public_key, public_key_length);
    return status == SLHDSA_OK ? slhdsa_verify_with(&hasher, signature, signature_length, message)
                               : status;
}

#if __STDC_HOSTED__
slhdsa_status slhdsa_verify_source_with(slhdsa_hasher hasher, const uint8_t *signature,
                                        size_t length, const slhdsa_message *message,
                                        const slhdsa_source *source)
{
    slhdsa_status status = slhdsa_check_source(&hasher.params->set, message, source);
    if (status != SLHDSA_OK)
        return status;
    slhdsa_reading reading = {.source = source};
    hasher.reading = &reading;
    status = slhdsa_verify_with(&hasher, signature, length, message);
    return reading.failed ? SLHDSA_ERROR_STREAM : status;
}

slhdsa_status slhdsa_verify_source(const slhdsa_set *set, const uint8_t *signature,
                                   size_t signature_length, const slhdsa_message *message,
                                   const slhdsa_source *source, const uint8_t *public_key,
                                   size_t public_key_length)
{
    slhdsa_hasher hasher;
    const slhdsa_status status = load_public_key(&hasher, set, public_key, public_key_length);
    return status == SLHDSA_OK
               ? slhdsa_verify_source_with(hasher, signature, signature_length, message, source)
               : status;
}
#endif

slhdsa_status slhdsa_verify_stream(const slhdsa_set *set, slhdsa_reader *read, void *context,
                                   const slhdsa_message *message, const uint8_t *public_key,
                                   size_t public_key_length)
{
    if (read == NULL)
        return SLHDSA_ERROR_ARGUMENT;
    slhdsa_hasher hasher;
    const slhdsa_status status = load_public_key(&hasher, set, public_key, public_key_length);
    verifier it = {.hasher = &hasher, .read = read, .context = context};
    return status == SLHDSA_OK ? verify(&it, message) : status;
}
