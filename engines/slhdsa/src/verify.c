/* Verifying (FIPS 205, algorithm 20). The signature is read once, in order. */
#include "verify.h"

#include "root.h"

typedef struct verifier {
    const slhdsa_hasher *hasher;
    const uint8_t *next; /* of a signature in memory, if there is no `read` */
    slhdsa_reader *read;
    void *context;
    uint8_t node[2 * MAX_N]; /* in hand, and for a moment with its sibling */
} verifier;

/* The signature's next `count` nodes: where they are, or else in `buffer`. NULL on failure. */
static const uint8_t *take(verifier *it, uint8_t *buffer, size_t count)
{
    const size_t n = PARAMS(it->hasher)->n;
    if (FIXED_OR(false, it->read == NULL)) {
        it->next += count * n;
        return it->next - count * n;
    }
    for (size_t i = 0; i < count; i++) {
        if (!it->read(it->context, buffer + i * n, n))
            return NULL;
    }
    return buffer;
}

static bool take_node(verifier *it, uint8_t *to)
{
    const uint8_t *node = take(it, to, 1);
    if (node != NULL && node != to)
        memcpy(to, node, PARAMS(it->hasher)->n);
    return node != NULL;
}

/* F on the node in hand, or H on it and its sibling. */
static NOINLINE void hash_node(verifier *it, const slhdsa_place *place, address_type type,
                               uint32_t height, uint32_t index)
{
    const size_t n = PARAMS(it->hasher)->n;
    slhdsa_hash hash;
    slhdsa_hash_init_at(&hash, it->hasher, place, type, type == TREE ? 0 : place->leaf, height,
                        index);
    slhdsa_hash_update(&hash, it->node, is_f(type, height) ? n : 2 * n);
    slhdsa_hash_final(&hash, it->node, n);
}

/* Takes the node up a path of the signature. It is number `index` of the lowest row. */
INLINE bool climb(verifier *it, const slhdsa_place *place, address_type type, uint32_t index)
{
    const slhdsa_params *params = PARAMS(it->hasher);
    const size_t top = type == TREE ? params->xmss_height : params->fors_height;
    for (uint32_t height = 1; height <= top; height++, index /= 2) {
        memcpy(it->node + params->n, it->node, params->n);
        if (!take_node(it, index % 2 ? it->node : it->node + params->n))
            return false;
        hash_node(it, place, type, height, index / 2);
    }
    return true;
}

/* Each of the two steps adds what it finds to a hash. With an operating system, they fill the
 * lanes. A small device takes one node at a time, and needs no kernel. */
#if __STDC_HOSTED__
static NOINLINE bool add_fors_roots(verifier *it, slhdsa_hash *hash, const slhdsa_choice *choice)
{
    const slhdsa_params *params = PARAMS(it->hasher);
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
        slhdsa_hash_update(hash, roots, count * params->n);
    }
    return true;
}

static NOINLINE bool add_chain_ends(verifier *it, slhdsa_hash *hash, slhdsa_choice *choice)
{
    const slhdsa_params *params = PARAMS(it->hasher);
    uint8_t ends[MAX_CHAINS * MAX_N];
    slhdsa_chain chains[MAX_CHAINS];
    const uint8_t *values = take(it, ends, params->chains);
    if (values == NULL)
        return false;
    slhdsa_list_chains(chains, params, it->node, 1, 0, params->chains);
    it->hasher->kernels->finish_chains(it->hasher, &choice->place, chains, params->chains, values,
                                       ends);
    slhdsa_hash_update(hash, ends, params->chains * params->n);
    return true;
}
#else
INLINE bool add_fors_roots(verifier *it, slhdsa_hash *hash, const slhdsa_choice *choice)
{
    const slhdsa_params *params = PARAMS(it->hasher);
    for (size_t i = 0; i < params->fors_trees; i++) {
        const uint32_t index =
            ((uint32_t)i << params->fors_height) + slhdsa_fors_leaf(params, choice, i);
        if (!take_node(it, it->node))
            return false;
        hash_node(it, &choice->place, FORS_TREE, 0, index);
        if (!climb(it, &choice->place, FORS_TREE, index))
            return false;
        slhdsa_hash_update(hash, it->node, params->n);
    }
    return true;
}

INLINE bool add_chain_ends(verifier *it, slhdsa_hash *hash, slhdsa_choice *choice)
{
    const slhdsa_params *params = PARAMS(it->hasher);
    slhdsa_split_digits(choice->digits, it->node, params->n);
    for (uint32_t chain = 0; chain < params->chains; chain++) {
        if (!take_node(it, it->node))
            return false;
        for (uint32_t step = choice->digits[chain]; step < LAST_DIGIT; step++)
            hash_node(it, &choice->place, WOTS_HASH, chain, step);
        slhdsa_hash_update(hash, it->node, params->n);
    }
    return true;
}
#endif

/* Leaves the root to which the rest of the signature leads. */
static NOINLINE bool find_root(verifier *it, slhdsa_choice *choice)
{
    const slhdsa_params *params = PARAMS(it->hasher);
    /* Algorithm 17, fors_pkFromSig. */
    slhdsa_place *at = &choice->place;
    slhdsa_hash hash;
    slhdsa_hash_init_at(&hash, it->hasher, at, FORS_ROOTS, at->leaf, 0, 0);
    if (!add_fors_roots(it, &hash, choice))
        return false;
    slhdsa_hash_final(&hash, it->node, params->n);

    /* Algorithms 8 and 11, on each layer. */
    for (; at->layer < params->layers; *at = place_above(params, *at)) {
        slhdsa_hash_init_at(&hash, it->hasher, at, WOTS_PK, at->leaf, 0, 0);
        if (!add_chain_ends(it, &hash, choice))
            return false;
        slhdsa_hash_final(&hash, it->node, params->n);
        if (!climb(it, at, TREE, at->leaf))
            return false;
    }
    return true;
}

static slhdsa_status verify(verifier *it, const engine_message *message)
{
    if (!take_node(it, it->node))
        return SLHDSA_ERROR_STREAM;
    slhdsa_choice choice;
    if (!slhdsa_choose(it->hasher, &choice, it->node, message) || !find_root(it, &choice))
        return SLHDSA_ERROR_STREAM;
    return slhdsa_is_root(it->hasher, it->node) ? SLHDSA_OK : SLHDSA_ERROR_SIGNATURE;
}

slhdsa_status slhdsa_verify_checked(const slhdsa_hasher *hasher, const uint8_t *signature,
                                    const engine_message *message)
{
    return verify(&(verifier){.hasher = hasher, .next = signature}, message);
}

slhdsa_status slhdsa_check_signed(const slhdsa_hasher *hasher, const uint8_t *signature,
                                  size_t length, const slhdsa_message *message)
{
    if (length != PARAMS(hasher)->set.signature_bytes)
        return SLHDSA_ERROR_SIGNATURE_LENGTH;
    return signature != NULL ? slhdsa_check_message(&hasher->params->set, message)
                             : SLHDSA_ERROR_ARGUMENT;
}

slhdsa_status slhdsa_verify_with(const slhdsa_hasher *hasher, const uint8_t *signature,
                                 size_t length, const slhdsa_message *message)
{
    const slhdsa_status status = slhdsa_check_signed(hasher, signature, length, message);
    if (status != SLHDSA_OK)
        return status;
    const engine_message whole = whole_message(message, NULL);
    return slhdsa_verify_checked(hasher, signature, &whole);
}

static slhdsa_status load_public_key(slhdsa_hasher *hasher, const slhdsa_set *set,
                                     const uint8_t *public_key, size_t length)
{
    const slhdsa_status status = slhdsa_check_packed(set, PUBLIC_KEY, public_key, length);
    if (status == SLHDSA_OK)
        slhdsa_hasher_init(hasher, set, slhdsa_default_backend(), public_key, NULL);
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

slhdsa_status slhdsa_verify_source(const slhdsa_set *set, const uint8_t *signature,
                                   size_t signature_length, const slhdsa_message *message,
                                   const slhdsa_source *source, const uint8_t *public_key,
                                   size_t public_key_length)
{
    slhdsa_hasher hasher;
    slhdsa_status status = load_public_key(&hasher, set, public_key, public_key_length);
    if (status == SLHDSA_OK)
        status = slhdsa_check_source(set, message, source);
    if (status == SLHDSA_OK)
        status = slhdsa_check_signed(&hasher, signature, signature_length, message);
    if (status != SLHDSA_OK)
        return status;
    const engine_source rest = {source->piece, source->context};
    const engine_message whole = whole_message(message, &rest);
    return slhdsa_verify_checked(&hasher, signature, &whole);
}

slhdsa_status slhdsa_verify_stream(const slhdsa_set *set, slhdsa_reader *read, void *context,
                                   const slhdsa_message *message, const uint8_t *public_key,
                                   size_t public_key_length)
{
    if (read == NULL)
        return SLHDSA_ERROR_ARGUMENT;
    slhdsa_hasher hasher;
    slhdsa_status status = load_public_key(&hasher, set, public_key, public_key_length);
    if (status == SLHDSA_OK)
        status = slhdsa_check_message(set, message);
    if (status != SLHDSA_OK)
        return status;
    const engine_message whole = whole_message(message, NULL);
    return verify(&(verifier){.hasher = &hasher, .read = read, .context = context}, &whole);
}
