/* Key generation and signing, and the schedule that spreads the building of trees.
 *
 * What the cache must hold is a function of the index. By the time a level has used k leaves of its
 * tree, it has built k leaves of the next tree, and likewise for twigs. So in rising order, nothing
 * is ever left to build when a tree or a twig runs out. */
#include "hash/secrets.h"
#include "signer.h"

enum { REPORT_HEIGHT = 8, LEAST_WATCHED_LEAVES = 1024 };

static uint64_t leaf_work(const stateful_params *params, unsigned level)
{
    const unsigned width = params->widths[level];
    const uint64_t steps = (uint64_t)chain_count(params->n, width) << width;
    const unsigned blocks_per_step = params->scheme == STATEFUL_HSS ? 1 : 4;
    return steps * blocks_per_step * (params->hash == STATEFUL_SHA256 ? 1 : 4);
}

/* Stops for a report after each step, which has work enough for every thread. */
static void grow_watched(const stateful_signer *signer, unsigned level, slice *s, uint32_t leaves)
{
    const uint64_t unit = (uint64_t)1 << MAX(s->low, (unsigned)REPORT_HEIGHT);
    const uint64_t step = unit * MIN(MAX(signer->options.threads, 1U), leaves);
    while (s->built < leaves) {
        const uint32_t end = (uint32_t)MIN((s->built / step + 1) * step, leaves);
        stateful_slice_grow(s, end, &signer->key, level, &signer->options);
        signer->progress(signer->progress_context, end, leaves);
    }
}

/* Makes the slice of this number, one of `pair`, have at least `leaves`. */
static void grow(stateful_signer *signer, unsigned level, slice pair[2], uint64_t number,
                 uint32_t leaves)
{
    slice *s = &pair[number % 2];
    if (s->number != number) {
        s->number = number;
        s->built = 0;
    }
    if (s->built >= leaves)
        return;
    signer->unsaved_work += (leaves - s->built) * leaf_work(&signer->key.params, level);
    if (signer->progress != NULL && leaves - s->built >= LEAST_WATCHED_LEAVES)
        grow_watched(signer, level, s, leaves);
    else
        stateful_slice_grow(s, leaves, &signer->key, level, &signer->options);
}

/* Which leaf of a level an index uses, counted through all of the level's trees. */
static uint64_t leaf_at(const stateful_params *params, unsigned level, uint64_t index)
{
    return bits_above(index, height_between(params, level + 1, params->levels));
}

/* An upper leaf serves 32 indexes or more. Each level does the building that is due for that leaf
 * at a different one of them, and none at the first, where it has a new tree to sign. */
static bool has_had_its_turn(const stateful_params *params, unsigned level, uint64_t index)
{
    _Static_assert(2 * (STATEFUL_MAX_LEVELS - 1) < 32, "every level must get its turn");
    const unsigned below = height_between(params, level + 1, params->levels);
    return bits_below(index, below) >= 2 * (params->levels - 1 - level);
}

/* Completes the slice that `index` uses, and brings the next one up to the schedule. */
static void keep_pace(stateful_signer *signer, unsigned level, slice pair[2], uint64_t index)
{
    const stateful_params *params = &signer->key.params;
    const unsigned high = pair[0].high;
    const uint64_t leaf = leaf_at(params, level, index), number = leaf >> high;
    grow(signer, level, pair, number, slice_leaves(pair));
    if (number < leaf_at(params, level, params->signatures - 1) >> high) {
        const uint32_t used = (uint32_t)bits_below(leaf, high);
        grow(signer, level, pair, number + 1, used + has_had_its_turn(params, level, index));
    }
}

static const slice *slice_above(const slice pair[2], uint64_t leaf)
{
    return &pair[(leaf >> pair[0].high) % 2];
}

static void open_leaf(signing_leaf *out, const stateful_signer *signer, unsigned level,
                      uint64_t leaf)
{
    const secret_key *key = &signer->key;
    const slice *crown = slice_above(signer->levels[level].crowns, leaf);
    const slice *twig = slice_above(signer->levels[level].twigs, leaf);
    const size_t n = key->params.n;
    key->family->open_tree(&out->tree, key, level, crown->number);
    out->level = level;
    out->number = leaf;
    out->q = (uint32_t)bits_below(leaf, crown->high);
    for (unsigned height = 0; height < crown->high; height++) {
        const slice *s = height < crown->low ? twig : crown;
        const uint32_t sibling = (uint32_t)(bits_below(leaf, s->high) >> height) ^ 1;
        memcpy(out->path + height * n, slice_node(s, n, height, sibling), n);
    }
}

static void sign_lower_tree(stateful_signer *signer, unsigned level, uint64_t leaf)
{
    signer_level *upper = &signer->levels[level];
    if (upper->has_signed && upper->signed_leaf == leaf)
        return;
    const secret_key *key = &signer->key;
    const uint8_t *root = slice_root(&signer->levels[level + 1].crowns[leaf % 2], key->params.n);
    signing_leaf signing;
    open_leaf(&signing, signer, level, leaf);
    key->family->sign_child(key, signer->upper_parts, &signing, root);
    ct_declassify(signer->upper_parts, key->params.signature_bytes); /* Signatures begin so. */
    upper->has_signed = true;
    upper->signed_leaf = leaf;
}

/* This and the next two leave secrets in their frames, which their callers wipe. */
static NOINLINE void prepare(stateful_signer *signer, uint64_t index)
{
    const stateful_params *params = &signer->key.params;
    for (unsigned level = 0; level < params->levels; level++) {
        signer_level *slices = &signer->levels[level];
        keep_pace(signer, level, slices->crowns, index);
        if (slices->twigs[0].high > 0)
            keep_pace(signer, level, slices->twigs, index);
    }
    for (unsigned level = 0; level + 1 < params->levels; level++)
        sign_lower_tree(signer, level, leaf_at(params, level, index));
}

static NOINLINE void make_public_key(stateful_signer *signer, uint8_t *public_key)
{
    const secret_key *key = &signer->key;
    slice *top = signer->levels[0].crowns;
    grow(signer, 0, top, 0, slice_leaves(top));
    key->family->write_public_key(key, public_key, slice_root(top, key->params.n));
}

/* Writes the hash, and then the signature unless that is NULL. */
static NOINLINE bool sign(const stateful_signer *signer, uint64_t index, uint8_t *signature,
                          stateful_message_hash *hash, const engine_message *message)
{
    const secret_key *key = &signer->key;
    const uint8_t *top_root = slice_root(signer->levels[0].crowns, key->params.n);
    signing_leaf leaf;
    open_leaf(&leaf, signer, key->params.levels - 1, index);
    hash->salt_bytes = key->family->write_salt(key, hash->salt, &leaf, top_root);
    if (!hash_message(&leaf.tree, hash, message))
        return false;
    if (signature == NULL)
        return true;
    memcpy(signature, signer->upper_parts, key->params.signature_bytes);
    key->family->sign_hash(key, signature, &leaf, hash);
    /* It is complete, and what the caller asked to publish. */
    ct_declassify(signature, key->params.signature_bytes);
    return true;
}

static stateful_status prepare_and_sign(stateful_signer *signer, uint64_t index, uint8_t *signature,
                                        stateful_message_hash *hash, const engine_message *message)
{
    if (index >= signer->key.params.signatures)
        return STATEFUL_ERROR_INDEX;
    prepare(signer, index);
    const bool was_read = sign(signer, index, signature, hash, message);
    cthash_wipe_stack_bytes(KERNEL_STACK_BYTES);
    return was_read ? STATEFUL_OK : STATEFUL_ERROR_READ;
}

stateful_status stateful_sign(stateful_signer *signer, uint64_t index, uint8_t *signature,
                              const engine_message *message, const uint8_t *public_key)
{
    const secret_key *key = &signer->key;
    stateful_message_hash hash;
    stateful_status status = prepare_and_sign(signer, index, signature, &hash, message);
    if (status == STATEFUL_OK && public_key != NULL) {
        const engine_message hashed = {.bytes = hash.value, .encoding = ENGINE_DIGEST};
        status = key->family->verify(key->backend, key->params.scheme, signature,
                                     key->params.signature_bytes, &hashed, public_key,
                                     key->params.public_key_bytes);
        cthash_wipe_stack_bytes(KERNEL_STACK_BYTES);
        if (status != STATEFUL_OK)
            cthash_wipe(signature, key->params.signature_bytes);
    }
    cthash_wipe(&hash, sizeof hash);
    return status;
}

stateful_status stateful_public_key(stateful_signer *signer, uint8_t *public_key)
{
    if (signer == NULL || public_key == NULL)
        return STATEFUL_ERROR_ARGUMENT;
    make_public_key(signer, public_key);
    cthash_wipe_stack_bytes(KERNEL_STACK_BYTES);
    return STATEFUL_OK;
}

stateful_status stateful_prepare(stateful_signer *signer, uint64_t index)
{
    if (signer == NULL)
        return STATEFUL_ERROR_ARGUMENT;
    if (index >= signer->key.params.signatures)
        return STATEFUL_ERROR_INDEX;
    prepare(signer, index);
    cthash_wipe_stack_bytes(KERNEL_STACK_BYTES);
    return STATEFUL_OK;
}

stateful_status stateful_hazardous_sign_at(stateful_signer *signer, uint64_t index,
                                           uint8_t *signature, const uint8_t *message,
                                           size_t message_length)
{
    if (signer == NULL || signature == NULL || (message == NULL && message_length > 0))
        return STATEFUL_ERROR_ARGUMENT;
    const engine_message whole = {.bytes = message, .length = message_length};
    return stateful_sign(signer, index, signature, &whole, NULL);
}

stateful_status stateful_hash_message(stateful_signer *signer, uint64_t index,
                                      stateful_message_hash *hash, const stateful_reader *message)
{
    if (signer == NULL || hash == NULL || message == NULL || message->next == NULL)
        return STATEFUL_ERROR_ARGUMENT;
    const engine_source pieces = {next_piece, (void *)message};
    return prepare_and_sign(signer, index, NULL, hash, &(engine_message){.source = &pieces});
}

stateful_status stateful_hazardous_sign_hash_at(stateful_signer *signer, uint64_t index,
                                                uint8_t *signature,
                                                const stateful_message_hash *hash,
                                                const uint8_t *public_key)
{
    if (signer == NULL || signature == NULL || hash == NULL || public_key == NULL)
        return STATEFUL_ERROR_ARGUMENT;
    const engine_message hashed = {.bytes = hash->value, .encoding = ENGINE_DIGEST};
    return stateful_sign(signer, index, signature, &hashed, public_key);
}
