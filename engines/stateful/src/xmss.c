/* XMSS and XMSS^MT: RFC 8391, algorithms 11 to 17. A seed is SK_SEED || SK_PRF || SEED. */
#include "xmss.h"

#include "hash/secrets.h"

enum { PRF_INDEX_BYTES = 32 };

static void open_tree(tree *t, const secret_key *key, unsigned level, uint64_t number)
{
    shape_tree(t, &key->params, key->backend, level);
    t->layer = key->params.levels - 1 - level;
    t->number = number;
    memcpy(t->secret, key->seed, t->n);
    memcpy(t->name, key->seed + 2 * t->n, t->n);
}

static void leaf_of_ends(const tree *t, uint8_t *leaf, uint8_t *ends, uint32_t q)
{
    xmss_row row = {.type = XMSS_L_TREE, .q = q};
    for (size_t count = t->chains; count > 1; count = CEIL_DIV(count, 2), row.height++) {
        stateful_xmss_kernels(t->backend)->join_pairs(t, ends, count / 2, &row);
        if (count % 2 == 1)
            memcpy(ends + count / 2 * t->n, ends + (count - 1) * t->n, t->n);
    }
    memcpy(leaf, ends, t->n);
}

static void join(const tree *t, uint8_t *parent, const uint8_t *left, const uint8_t *right,
                 unsigned height, uint32_t index)
{
    const xmss_row row = {.type = XMSS_TREE, .height = height, .first_parent = index};
    uint8_t pair[2 * MAX_N];
    memcpy(pair, left, t->n);
    memcpy(pair + t->n, right, t->n);
    stateful_xmss_kernels(t->backend)->join_pairs(t, pair, 1, &row);
    memcpy(parent, pair, t->n);
}

static void write_public_key(const secret_key *key, uint8_t *public_key, const uint8_t *root)
{
    const size_t n = key->params.n;
    store_be32(public_key, key->params.type);
    memcpy(public_key + 4, root, n);
    memcpy(public_key + 4 + n, key->seed + 2 * n, n);
}

/* The domain || r || root || index */
static size_t salt_with(size_t n, uint8_t *salt, const uint8_t *r, uint64_t index,
                        const uint8_t *top_root)
{
    const size_t domain_bytes = xmss_domain_bytes((unsigned)n);
    put_number(salt, domain_bytes, XMSS_H_MSG);
    memcpy(salt + domain_bytes, r, n);
    memcpy(salt + domain_bytes + n, top_root, n);
    put_number(salt + domain_bytes + 2 * n, n, index);
    return domain_bytes + 3 * n;
}

static void sign_digest(const secret_key *key, uint8_t *signature, const signing_leaf *leaf,
                        const uint8_t *digest)
{
    const tree *t = &leaf->tree;
    uint8_t *layer = signature + xmss_layer_offset(&key->params, (unsigned)t->layer);
    stateful_xmss_kernels(t->backend)->chains(t, layer, leaf->q, digest, NULL);
    memcpy(layer + t->chains * t->n, leaf->path, t->height * t->n);
}

static size_t write_salt(const secret_key *key, uint8_t *salt, const signing_leaf *leaf,
                         const uint8_t *top_root)
{
    /* r = PRF(SK_PRF, index) */
    const size_t n = key->params.n, domain_bytes = xmss_domain_bytes(key->params.n);
    uint8_t input[2 * MAX_N + PRF_INDEX_BYTES], r[MAX_N];
    put_number(input, domain_bytes, XMSS_PRF);
    memcpy(input + domain_bytes, key->seed + n, n);
    put_number(input + domain_bytes + n, PRF_INDEX_BYTES, leaf->number);
    hasher h;
    hasher_begin(&h, &leaf->tree);
    hasher_add(&h, input, domain_bytes + n + PRF_INDEX_BYTES);
    hasher_end(&h, r);
    /* r is in the signature. */
    ct_declassify(r, n);
    return salt_with(n, salt, r, leaf->number, top_root);
}

static void sign_hash(const secret_key *key, uint8_t *signature, const signing_leaf *leaf,
                      const stateful_message_hash *hash)
{
    const size_t index_bytes = xmss_index_bytes(&key->params);
    put_number(signature, index_bytes, leaf->number);
    memcpy(signature + index_bytes, hash->salt + xmss_domain_bytes(key->params.n), key->params.n);
    sign_digest(key, signature, leaf, hash->value);
}

/* Replaces the digest in `node` by the root to which one layer of a signature leads. */
static void root_from_signature(const tree *t, uint8_t *node, const uint8_t *layer, uint32_t q)
{
    uint8_t ends[MAX_CHAINS_BYTES];
    stateful_xmss_kernels(t->backend)->chains(t, ends, q, node, layer);
    leaf_of_ends(t, node, ends, q);
    for (unsigned height = 0; height < t->height; height++)
        climb(t, join, node, layer + (t->chains + height) * t->n, height, q);
}

static stateful_status verify(const cthash_backend *backend, stateful_scheme scheme,
                              const uint8_t *signature, size_t signature_length,
                              const engine_message *message, const uint8_t *public_key,
                              size_t public_key_length)
{
    stateful_params params;
    const stateful_status status =
        stateful_xmss_read_key(&params, scheme, public_key, public_key_length);
    if (status != STATEFUL_OK)
        return status;
    if (signature_length != params.signature_bytes)
        return STATEFUL_ERROR_SIGNATURE_LENGTH;
    const size_t index_bytes = xmss_index_bytes(&params);
    const uint8_t *root = public_key + 4;
    const uint64_t index = get_number(signature, index_bytes);
    if (index >= params.signatures)
        return STATEFUL_ERROR_SIGNATURE;

    tree t;
    stateful_message_hash hash;
    uint8_t *node = hash.value;
    shape_tree(&t, &params, backend, 0);
    memcpy(t.name, root + t.n, t.n);
    hash.salt_bytes = salt_with(t.n, hash.salt, signature + index_bytes, index, root);
    if (!hash_message(&t, &hash, message))
        return STATEFUL_ERROR_READ;
    t.number = index;
    for (unsigned layer = 0; layer < params.levels; layer++) {
        const uint32_t q = (uint32_t)bits_below(t.number, t.height);
        t.layer = layer;
        t.number >>= t.height;
        root_from_signature(&t, node, signature + xmss_layer_offset(&params, layer), q);
    }
    return memcmp(node, root, t.n) == 0 ? STATEFUL_OK : STATEFUL_ERROR_SIGNATURE;
}

const family stateful_xmss = {
    .kernels = stateful_xmss_kernels,
    .open_tree = open_tree,
    .leaf_of_ends = leaf_of_ends,
    .join = join,
    .write_public_key = write_public_key,
    .sign_child = sign_digest,
    .write_salt = write_salt,
    .sign_hash = sign_hash,
    .parse = stateful_xmss_parse,
    .inspect = stateful_xmss_inspect,
    .verify = verify,
};
