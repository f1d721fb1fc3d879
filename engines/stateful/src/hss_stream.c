/* Verifies HSS while reading it: RFC 8554, algorithms 4b and 6a, and section 6.3. */
#include "lms.h"

typedef struct verifier {
    const hss_method *method;
    const stateful_source *signature;
    size_t offset; /* of the LMS signature in hand */
    tree tree;
    hasher hasher;
    uint8_t root[LMS_MAX_N];
    uint8_t node[LMS_MAX_N];
} verifier;

static bool read_at(const stateful_source *source, size_t offset, uint8_t *bytes, size_t length)
{
    return source->read(source->context, offset, bytes, length);
}

static stateful_status expect_u32(const stateful_source *source, size_t offset, uint32_t expected)
{
    uint8_t bytes[4];
    if (!read_at(source, offset, bytes, sizeof bytes))
        return STATEFUL_ERROR_READ;
    return load_be32(bytes) == expected ? STATEFUL_OK : STATEFUL_ERROR_SIGNATURE;
}

/* Reads a signature up to C, and starts the hash of its message. */
static stateful_status begin_message(verifier *v, uint32_t *q)
{
    const tree *t = &v->tree;
    uint8_t head[LMS_SIGNATURE_C + LMS_MAX_N];
    if (!read_at(v->signature, v->offset, head, LMS_SIGNATURE_C + node_bytes(t)))
        return STATEFUL_ERROR_READ;
    *q = load_be32(head);
    if (*q >> t->height != 0 ||
        load_be32(head + LMS_SIGNATURE_OTS_TYPE) != stateful_lms_ots_type(t))
        return STATEFUL_ERROR_SIGNATURE;
    stateful_lms_begin(&v->hasher, t, *q, LMS_D_MESG);
    hasher_add(&v->hasher, head + LMS_SIGNATURE_C, node_bytes(t));
    return STATEFUL_OK;
}

/* Once the message is added, or if its hash is `known`, checks that the rest of the signature leads
 * to the root. */
static stateful_status check_root(verifier *v, uint32_t q, const uint8_t *known)
{
    const tree *t = &v->tree;
    size_t offset = v->offset + LMS_SIGNATURE_C + node_bytes(t);
    hasher_end(&v->hasher, v->node);
    stateful_lms_begin(&v->hasher, t, q, LMS_D_PBLC);
    if (!v->method->add_chain_ends(&v->hasher, q, known != NULL ? known : v->node, v->signature,
                                   offset))
        return STATEFUL_ERROR_READ;
    stateful_lms_end_leaf(&v->hasher, v->node, q);

    offset += t->chains * node_bytes(t);
    const stateful_status status = expect_u32(v->signature, offset, stateful_lms_type(t));
    if (status != STATEFUL_OK)
        return status;
    for (unsigned height = 0; height < t->height; height++) {
        uint8_t sibling[LMS_MAX_N];
        if (!read_at(v->signature, offset + 4 + height * node_bytes(t), sibling, node_bytes(t)))
            return STATEFUL_ERROR_READ;
        climb(t, stateful_lms_join, v->node, sibling, height, q);
    }
    return memcmp(v->node, v->root, node_bytes(t)) == 0 ? STATEFUL_OK : STATEFUL_ERROR_SIGNATURE;
}

static size_t level_bytes(const verifier *v)
{
    return lms_signature_bytes(v->tree.n, v->tree.height, v->tree.width);
}

/* Checks the signature on the next public key, and moves down to that key's tree. The key is read
 * once, so the one that is used is the one that was signed, even if the source changes. */
static stateful_status descend(verifier *v)
{
    const stateful_hash hash = v->tree.hash;
    const unsigned n = v->tree.n;
    const size_t key_offset = v->offset + level_bytes(v), key_bytes = lms_key_bytes(n);
    uint8_t key[LMS_MAX_KEY_BYTES];
    uint32_t q = 0;
    if (v->signature->length < key_offset + key_bytes)
        return STATEFUL_ERROR_SIGNATURE_LENGTH;
    if (!read_at(v->signature, key_offset, key, key_bytes))
        return STATEFUL_ERROR_READ;
    stateful_status status = begin_message(v, &q);
    if (status != STATEFUL_OK)
        return status;
    hasher_add(&v->hasher, key, key_bytes);
    status = check_root(v, q, NULL);
    if (status != STATEFUL_OK)
        return status;

    /* SP 800-208 has one hash for all levels. */
    if (!stateful_lms_read_key(&v->tree, key) || v->tree.hash != hash || v->tree.n != n)
        return STATEFUL_ERROR_SIGNATURE;
    memcpy(v->root, key + LMS_KEY_ROOT, n);
    v->offset = key_offset + key_bytes;
    return STATEFUL_OK;
}

stateful_status stateful_hss_verify_by(const hss_method *method, const stateful_source *signature,
                                       const engine_message *message, const uint8_t *public_key,
                                       size_t public_key_length)
{
    verifier v = {.method = method, .signature = signature, .offset = 4};
    v.tree.backend = method->backend;
    stateful_status status = stateful_hss_read_key(&v.tree, public_key, public_key_length);
    if (status != STATEFUL_OK)
        return status;
    memcpy(v.root, public_key + 4 + LMS_KEY_ROOT, v.tree.n);
    if (signature->length < v.offset)
        return STATEFUL_ERROR_SIGNATURE_LENGTH;

    const uint32_t lower_keys = FIXED_OR(FIXED_LEVELS == 1, false) ? 0 : load_be32(public_key) - 1;
    status = expect_u32(signature, 0, lower_keys);
    for (uint32_t i = 0; i < lower_keys && status == STATEFUL_OK; i++)
        status = descend(&v);
    if (status != STATEFUL_OK)
        return status;

    uint32_t q = 0;
    if (signature->length != v.offset + level_bytes(&v))
        return STATEFUL_ERROR_SIGNATURE_LENGTH;
    status = begin_message(&v, &q);
    if (status != STATEFUL_OK)
        return status;
    if (known_hash(message) == NULL && !each_piece(message, add_piece, &v.hasher))
        return STATEFUL_ERROR_READ;
    return check_root(&v, q, known_hash(message));
}

static bool add_chain_ends_in_turn(hasher *h, uint32_t q, const uint8_t *digest,
                                   const stateful_source *signature, size_t offset)
{
    const tree *t = h->tree;
    const unsigned checksum = checksum_of(t, digest), last = last_digit(t->width);
    uint8_t value[LMS_MAX_N];
    for (unsigned chain = 0; chain < t->chains; chain++) {
        if (!read_at(signature, offset + chain * node_bytes(t), value, node_bytes(t)))
            return false;
        for (unsigned step = chain_digit(t, digest, checksum, chain); step < last; step++)
            stateful_lms_step(t, value, value, q, chain, (uint8_t)step);
        hasher_add(h, value, node_bytes(t));
    }
    return true;
}

stateful_status stateful_hss_verify_stream(const stateful_source *signature,
                                           const stateful_source *message,
                                           const uint8_t *public_key, size_t public_key_length)
{
    static const hss_method method = {&cthash_backend_portable, add_chain_ends_in_turn};
    if (!is_source(signature) || !is_source(message) || public_key == NULL)
        return STATEFUL_ERROR_ARGUMENT;
    const engine_source pieces = {read_piece, &(source_reading){.source = message}};
    return stateful_hss_verify_by(&method, signature, &(engine_message){.source = &pieces},
                                  public_key, public_key_length);
}
