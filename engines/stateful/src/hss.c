/* HSS with everything in memory: RFC 8554, algorithm 3 and sections 5.4 and 6. */
#include "hss.h"

#include "hash/secrets.h"

/* The standards leave open where C and the lower trees come from. As in the RFCs' test cases, each
 * is the secret of a chain that the signing leaf does not have. */
enum { CHAIN_OF_C = 0xfffd, CHAIN_OF_CHILD_SEED = 0xfffe, CHAIN_OF_CHILD_NAME = 0xffff };

static void derive(const tree *t, uint8_t *secret, uint32_t q, unsigned chain)
{
    stateful_lms_step(t, secret, t->secret, q, chain, LMS_SECRET_STEP);
}

static void open_tree(tree *t, const secret_key *key, unsigned level, uint64_t number)
{
    const stateful_params *params = &key->params;
    shape_tree(t, params, key->backend, level);
    memcpy(t->secret, key->seed, t->n);
    memcpy(t->name, key->seed + t->n, LMS_NAME_BYTES);
    for (unsigned above = 0; above < level; above++) {
        const uint64_t leaf = bits_above(number, height_between(params, above + 1, level));
        const uint32_t q = (uint32_t)bits_below(leaf, params->heights[above]);
        uint8_t name[LMS_MAX_N];
        derive(t, name, q, CHAIN_OF_CHILD_NAME);
        derive(t, t->secret, q, CHAIN_OF_CHILD_SEED);
        memcpy(t->name, name, LMS_NAME_BYTES);
        /* A tree's name is in its public key. */
        ct_declassify(t->name, LMS_NAME_BYTES);
    }
}

static void leaf_of_ends(const tree *t, uint8_t *leaf, uint8_t *ends, uint32_t q)
{
    hasher h;
    stateful_lms_begin(&h, t, q, LMS_D_PBLC);
    hasher_add(&h, ends, t->chains * t->n);
    stateful_lms_end_leaf(&h, leaf, q);
}

static void write_lms_key(uint8_t *lms_key, const secret_key *key, unsigned level, uint64_t number,
                          const uint8_t *root)
{
    tree t;
    open_tree(&t, key, level, number);
    store_be32(lms_key, stateful_lms_type(&t));
    store_be32(lms_key + LMS_KEY_OTS_TYPE, stateful_lms_ots_type(&t));
    memcpy(lms_key + LMS_KEY_NAME, t.name, LMS_NAME_BYTES);
    memcpy(lms_key + LMS_KEY_ROOT, root, t.n);
}

static void write_public_key(const secret_key *key, uint8_t *public_key, const uint8_t *root)
{
    store_be32(public_key, key->params.levels);
    write_lms_key(public_key + 4, key, 0, 0, root);
}

/* The salt is I || q || D_MESG || C. */
enum { SALT_C = LMS_NAME_BYTES + 6 };

static size_t write_salt(const secret_key *key, uint8_t *salt, const signing_leaf *leaf,
                         const uint8_t *top_root)
{
    (void)top_root;
    memcpy(salt, leaf->tree.name, LMS_NAME_BYTES);
    store_be32(salt + LMS_NAME_BYTES, leaf->q);
    put_number(salt + LMS_NAME_BYTES + 4, 2, LMS_D_MESG);
    derive(&leaf->tree, salt + SALT_C, leaf->q, CHAIN_OF_C);
    /* C is in the signature. */
    ct_declassify(salt + SALT_C, key->params.n);
    return SALT_C + key->params.n;
}

static void sign_hash(const secret_key *key, uint8_t *hss_signature, const signing_leaf *leaf,
                      const stateful_message_hash *hash)
{
    const tree *t = &leaf->tree;
    uint8_t *signature = hss_signature + stateful_hss_level_offset(&key->params, leaf->level);
    uint8_t *c = signature + LMS_SIGNATURE_C, *y = c + t->n, *type = y + t->chains * t->n;
    store_be32(hss_signature, key->params.levels - 1);
    store_be32(signature, leaf->q);
    store_be32(signature + LMS_SIGNATURE_OTS_TYPE, stateful_lms_ots_type(t));
    memcpy(c, hash->salt + SALT_C, t->n);
    stateful_lms_kernels(t->backend)->chains(t, y, leaf->q, hash->value, NULL);
    store_be32(type, stateful_lms_type(t));
    memcpy(type + 4, leaf->path, t->height * t->n);
}

static void sign_child(const secret_key *key, uint8_t *signature, const signing_leaf *leaf,
                       const uint8_t *child_root)
{
    const size_t length = lms_key_bytes(key->params.n);
    uint8_t *child = signature + stateful_hss_level_offset(&key->params, leaf->level + 1) - length;
    stateful_message_hash hash;
    write_lms_key(child, key, leaf->level + 1, leaf->number, child_root);
    hash.salt_bytes = write_salt(key, hash.salt, leaf, NULL);
    (void)hash_message(&leaf->tree, &hash, &(engine_message){.bytes = child, .length = length});
    sign_hash(key, signature, leaf, &hash);
}

/* In these three, the source's context is the signature. */
static bool read_signature(void *context, size_t offset, uint8_t *bytes, size_t length)
{
    memcpy(bytes, (const uint8_t *)context + offset, length);
    return true;
}

static bool add_chain_ends_in_lanes(hasher *h, uint32_t q, const uint8_t *digest,
                                    const stateful_source *signature, size_t offset)
{
    const tree *t = h->tree;
    const uint8_t *y = (const uint8_t *)signature->context + offset;
    uint8_t ends[MAX_CHAINS_BYTES];
    stateful_lms_kernels(t->backend)->chains(t, ends, q, digest, y);
    hasher_add(h, ends, t->chains * t->n);
    return true;
}

static stateful_status verify(const cthash_backend *backend, stateful_scheme scheme,
                              const uint8_t *signature, size_t signature_length,
                              const engine_message *message, const uint8_t *public_key,
                              size_t public_key_length)
{
    (void)scheme;
    const hss_method method = {backend, add_chain_ends_in_lanes};
    const stateful_source source = {read_signature, (void *)signature, signature_length};
    return stateful_hss_verify_by(&method, &source, message, public_key, public_key_length);
}

const family stateful_hss = {
    .kernels = stateful_lms_kernels,
    .open_tree = open_tree,
    .leaf_of_ends = leaf_of_ends,
    .join = stateful_lms_join,
    .write_public_key = write_public_key,
    .sign_child = sign_child,
    .write_salt = write_salt,
    .sign_hash = sign_hash,
    .parse = stateful_hss_parse,
    .inspect = stateful_hss_inspect,
    .verify = verify,
};
