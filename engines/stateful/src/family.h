/* What the signer and the public functions ask of HSS, and of XMSS with XMSS^MT. */
#ifndef STATEFUL_FAMILY_H
#define STATEFUL_FAMILY_H

#include "hasher.h"
#include "kernels.h"

/* A secret key. Its levels count from the top, and the trees of a level from the left. */
typedef struct secret_key {
    stateful_params params;
    const struct family *family;
    const cthash_backend *backend;
    uint8_t *seed;
} secret_key;

/* The leaf that signs, and its siblings from there up to the root. */
typedef struct signing_leaf {
    tree tree;
    unsigned level;
    uint64_t number; /* through all trees of its level: the index, or the tree that it signs */
    uint32_t q;
    uint8_t path[MAX_HEIGHT * MAX_N];
} signing_leaf;

/* Makes a stateful_reader, which is the context, an engine_source. */
static inline bool next_piece(void *context, uint64_t offset, const uint8_t **piece, size_t *length)
{
    const stateful_reader *reader = context;
    (void)offset;
    return reader->next(reader->context, piece, length);
}

/* Fills the value from the salt. False if the message's source failed. */
INLINE bool hash_message(const tree *t, stateful_message_hash *hash, const engine_message *message)
{
    const uint8_t *known = known_hash(message);
    if (known != NULL) {
        memcpy(hash->value, known, t->n);
        return true;
    }
    hasher h;
    hasher_begin(&h, t);
    hasher_add(&h, hash->salt, hash->salt_bytes);
    if (!each_piece(message, add_piece, &h))
        return false;
    hasher_end(&h, hash->value);
    return true;
}

/* Functions that take a secret leave copies of it on the stack. */
typedef struct family {
    const kernels *(*kernels)(const cthash_backend *backend);
    void (*open_tree)(tree *t, const secret_key *key, unsigned level, uint64_t number);
    /* Leaf `q` from the ends of its chains, which it may overwrite. */
    void (*leaf_of_ends)(const tree *t, uint8_t *leaf, uint8_t *ends, uint32_t q);
    join_function *join;
    void (*write_public_key)(const secret_key *key, uint8_t *public_key, const uint8_t *root);
    /* Writes what is hashed before the leaf's message, and returns its length. */
    size_t (*write_salt)(const secret_key *key, uint8_t *salt, const signing_leaf *leaf,
                         const uint8_t *top_root);
    /* These two write their own part of a whole signature. The salt has its randomizer. */
    void (*sign_child)(const secret_key *key, uint8_t *signature, const signing_leaf *leaf,
                       const uint8_t *child_root);
    void (*sign_hash)(const secret_key *key, uint8_t *signature, const signing_leaf *leaf,
                      const stateful_message_hash *hash);

    stateful_status (*parse)(stateful_params *params, stateful_scheme scheme, const char *text);
    stateful_status (*inspect)(stateful_key_info *info, stateful_scheme scheme,
                               const uint8_t *public_key, size_t length);
    stateful_status (*verify)(const cthash_backend *backend, stateful_scheme scheme,
                              const uint8_t *signature, size_t signature_length,
                              const engine_message *message, const uint8_t *public_key,
                              size_t public_key_length);
} family;

extern const family stateful_hss, stateful_xmss;

/* NULL for a value that is no scheme. */
INLINE const family *family_of(stateful_scheme scheme)
{
    if (scheme == STATEFUL_XMSS || scheme == STATEFUL_XMSSMT)
        return &stateful_xmss;
    return scheme == STATEFUL_HSS ? &stateful_hss : NULL;
}

/* A tree of this level, with no name, address or secret yet. */
INLINE void shape_tree(tree *t, const stateful_params *params, const cthash_backend *backend,
                       unsigned level)
{
    *t = (tree){.backend = backend,
                .hash = params->hash,
                .n = params->n,
                .height = params->heights[level],
                .width = params->widths[level],
                .chains = chain_count(params->n, params->widths[level])};
}

/* The sum of the heights of the levels from `first` to the one before `end`. */
INLINE unsigned height_between(const stateful_params *params, unsigned first, unsigned end)
{
    unsigned height = 0;
    for (unsigned level = first; level < end; level++)
        height += params->heights[level];
    return height;
}

#endif
