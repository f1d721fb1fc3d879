/* Signing in order and in little memory (FIPS 205, algorithm 19): one tree after another, each
 * written as soon as it is grown. */
#include "hash/secrets.h"
#include "message.h"
#include "root.h"

typedef struct signer {
    slhdsa_hasher hasher;
    slhdsa_choice choice;
    slhdsa_writer *write;
    void *context;
    uint8_t node[MAX_N]; /* R, and then what the next layer signs */
} signer;

static bool write_nodes(const signer *it, const uint8_t *nodes, size_t count)
{
    const size_t n = it->hasher.params->n;
    for (size_t i = 0; i < count; i++) {
        if (!it->write(it->context, nodes + i * n, n))
            return false;
    }
    return true;
}

static NOINLINE bool write_fors(signer *it)
{
    const slhdsa_params *params = it->hasher.params;
    const slhdsa_place *place = &it->choice.place;
    uint8_t part[(1 + MAX_FORS_HEIGHT) * MAX_N];
    slhdsa_hash roots;
    slhdsa_hash_init_at(&roots, &it->hasher, place, FORS_ROOTS, place->leaf, 0, 0);
    for (size_t i = 0; i < params->fors_trees; i++) {
        slhdsa_tree tree = slhdsa_fors_tree(params, &it->choice, i);
        tree.path = part + params->n;
        tree.root = it->node;
        kernels_of(&it->hasher)->grow_trees(&it->hasher, FORS, &tree, 1);
        slhdsa_hash_update(&roots, tree.root, params->n);
        if (!write_nodes(it, part, 1 + params->fors_height))
            return false;
    }
    slhdsa_hash_final(&roots, it->node, params->n);
    return true;
}

static NOINLINE bool write_layer(signer *it, const slhdsa_place *place)
{
    const slhdsa_params *params = it->hasher.params;
    uint8_t part[MAX((size_t)CHAINS_AT_ONCE, (size_t)MAX_XMSS_HEIGHT) * MAX_N];
    slhdsa_tree tree = xmss_tree(*place);
    for (size_t first = 0; first < params->chains; first += CHAINS_AT_ONCE) {
        const size_t count = MIN(CHAINS_AT_ONCE, params->chains - first);
        slhdsa_chain chains[CHAINS_AT_ONCE];
        slhdsa_list_chains(chains, params, it->node, 1, first, count);
        kernels_of(&it->hasher)->sign_chains(&it->hasher, &tree, chains, count, part);
        if (!write_nodes(it, part, count))
            return false;
    }
    tree.path = part;
    tree.root = it->node;
    kernels_of(&it->hasher)->grow_trees(&it->hasher, XMSS, &tree, 1);
    return write_nodes(it, part, params->xmss_height);
}

static NOINLINE slhdsa_status sign(const slhdsa_set *set, slhdsa_writer *write, void *context,
                                   const engine_message *message, const uint8_t *secret_key,
                                   const uint8_t *randomness)
{
    const slhdsa_params *params = params_of(set);
    signer it = {.write = write, .context = context};
    slhdsa_hasher_init(&it.hasher, set, slhdsa_default_backend(), secret_key + 2 * params->n,
                       secret_key);
    if (!slhdsa_randomize(&it.hasher, it.node, message, randomness) ||
        !slhdsa_choose(&it.hasher, &it.choice, it.node, message) || !write_nodes(&it, it.node, 1) ||
        !write_fors(&it))
        return SLHDSA_ERROR_STREAM;
    for (slhdsa_place *at = &it.choice.place; at->layer < params->layers;
         *at = place_above(params, *at)) {
        if (!write_layer(&it, at))
            return SLHDSA_ERROR_STREAM;
    }
    return slhdsa_is_root(&it.hasher, it.node) ? SLHDSA_OK : SLHDSA_ERROR_KEY_MISMATCH;
}

slhdsa_status slhdsa_sign_stream(const slhdsa_set *set, slhdsa_writer *write, void *context,
                                 const slhdsa_message *message, const uint8_t *secret_key,
                                 size_t secret_key_length, const uint8_t *randomness)
{
    if (write == NULL)
        return SLHDSA_ERROR_ARGUMENT;
    slhdsa_status status = slhdsa_check_packed(set, SECRET_KEY, secret_key, secret_key_length);
    if (status == SLHDSA_OK)
        status = slhdsa_check_message(set, message);
    if (status != SLHDSA_OK)
        return status;
    const engine_message whole = whole_message(message, NULL);
    status = sign(set, write, context, &whole, secret_key, randomness);
    cthash_wipe_stack_bytes(SECRET_STACK_BYTES);
    return status;
}
