/* Verifies XMSS and XMSS^MT while reading them, in order: RFC 8391, algorithms 13, 14 and 17. */
#include "xmss.h"

typedef struct verifier {
    const stateful_source *signature;
    size_t offset;
    bool failed; /* from then on nothing is read */
    tree tree;
    hasher seeded; /* PRF, as far as its address */
    uint8_t address[ADDRESS_WORDS][4];
    uint8_t node[MAX_N];
} verifier;

static bool take(verifier *v, uint8_t *bytes, size_t length)
{
    v->failed = v->failed || !v->signature->read(v->signature->context, v->offset, bytes, length);
    v->offset += length;
    return !v->failed;
}

static void set_word(verifier *v, size_t word, uint32_t number)
{
    store_be32(v->address[word], number);
}

/* Starts a hash with its domain and `count` values, which follow MAX_N spare bytes. */
static void begin(hasher *h, const tree *t, xmss_domain domain, uint8_t *input, size_t count)
{
    const size_t n = node_bytes(t), prefix = xmss_domain_bytes((unsigned)n);
    clear_bytes(input, MAX_N);
    input[MAX_N - 1] = (uint8_t)domain;
    hasher_begin(h, t);
    hasher_add(h, input + MAX_N - prefix, prefix + count * n);
}

/* F on `left`, or RAND_HASH if there is a `right`. The result may replace either. */
static NOINLINE void hash_masked(verifier *v, uint8_t *result, const uint8_t *left,
                                 const uint8_t *right)
{
    const size_t n = node_bytes(&v->tree), count = right != NULL ? 3 : 2;
    _Alignas(uint32_t) uint8_t input[4 * MAX_N];
    hasher h;
    for (size_t which = 0; which < count; which++) {
        uint8_t *field = input + MAX_N + which * n;
        v->address[KEY_AND_MASK][3] = (uint8_t)which;
        hasher_copy(&h, &v->seeded);
        hasher_add(&h, (const uint8_t *)v->address, sizeof v->address);
        hasher_end(&h, field);
        if (which > 0)
            xor_bytes(field, which == 1 ? left : right, n);
    }
    begin(&h, &v->tree, right != NULL ? XMSS_H : XMSS_F, input, count);
    hasher_end(&h, result);
}

/* Joins two nodes at `height`, one of which is above leaf `index`. */
static void join(verifier *v, uint8_t *parent, const uint8_t *left, const uint8_t *right,
                 unsigned height, uint32_t index)
{
    set_word(v, HEIGHT, height);
    set_word(v, INDEX, index >> (height + 1));
    hash_masked(v, parent, left, right);
}

/* Replaces the digest in v->node by the leaf that signed it. The L-tree grows as the chains end. */
static NOINLINE void read_leaf(verifier *v)
{
    const tree *t = &v->tree;
    const unsigned checksum = checksum_of(t, v->node), last = t->chains - 1;
    uint8_t waiting[L_TREE_HEIGHTS][MAX_N]; /* left children, the highest first */
    size_t count = 0;
    for (unsigned chain = 0; chain <= last; chain++, count++) {
        if (!take(v, waiting[count], node_bytes(t)))
            return;
        set_word(v, TYPE, XMSS_CHAIN);
        set_word(v, CHAIN, chain);
        for (unsigned step = chain_digit(t, v->node, checksum, chain);
             step < last_digit(XMSS_WIDTH); step++) {
            set_word(v, POSITION, step);
            hash_masked(v, waiting[count], waiting[count], NULL);
        }
        /* Only the last value moves up unchanged where it has no left sibling. */
        set_word(v, TYPE, XMSS_L_TREE);
        for (unsigned height = 0; count > 0 && (chain >> height & 1 || chain == last); height++) {
            if (chain >> height & 1) {
                count--;
                join(v, waiting[count], waiting[count], waiting[count + 1], height, chain);
            }
        }
    }
    memcpy(v->node, waiting[0], node_bytes(t));
}

static NOINLINE void read_path(verifier *v, uint32_t q)
{
    uint8_t sibling[MAX_N];
    set_word(v, TYPE, XMSS_TREE);
    set_word(v, LEAF, 0);
    for (unsigned height = 0; height < v->tree.height; height++) {
        if (!take(v, sibling, node_bytes(&v->tree)))
            return;
        const bool is_right = q >> height & 1;
        join(v, v->node, is_right ? sibling : v->node, is_right ? v->node : sibling, height, q);
    }
}

/* The signature has the set's length, and the key its type. */
INLINE stateful_status verify_in_order(const stateful_params *params, const cthash_backend *backend,
                                       const stateful_source *signature,
                                       const engine_message *message, const uint8_t *public_key)
{
    const size_t n = params->n, index_bytes = xmss_index_bytes(params);
    const uint8_t *root = public_key + 4;
    verifier v = {.signature = signature};
    shape_tree(&v.tree, params, backend, 0);

    /* The domain, r, the root and the index. */
    uint8_t input[4 * MAX_N] = {0};
    uint8_t *r = input + MAX_N, *index_at = r + 3 * n - index_bytes;
    if (!take(&v, index_at, index_bytes) || !take(&v, r, n))
        return STATEFUL_ERROR_READ;
    uint64_t index = get_number(index_at, index_bytes);
    if (index >= params->signatures)
        return STATEFUL_ERROR_SIGNATURE;
    memcpy(r + n, root, n);
    begin(&v.seeded, &v.tree, XMSS_H_MSG, input, 3);
    if (!each_piece(message, add_piece, &v.seeded))
        return STATEFUL_ERROR_READ;
    hasher_end(&v.seeded, v.node);

    memcpy(input + MAX_N, root + n, n);
    begin(&v.seeded, &v.tree, XMSS_PRF, input, 1);
    for (unsigned layer = 0; layer < params->levels; layer++) {
        const uint32_t q = (uint32_t)bits_below(index, params->heights[0]);
        index >>= params->heights[0];
        set_word(&v, LAYER, layer);
        set_word(&v, TREE_HIGH, (uint32_t)(index >> 32));
        set_word(&v, TREE_LOW, (uint32_t)index);
        set_word(&v, LEAF, q);
        read_leaf(&v);
        read_path(&v, q);
    }
    if (v.failed)
        return STATEFUL_ERROR_READ;
    return memcmp(v.node, root, n) == 0 ? STATEFUL_OK : STATEFUL_ERROR_SIGNATURE;
}

stateful_status stateful_xmss_verify_stream(stateful_scheme scheme,
                                            const stateful_source *signature,
                                            const stateful_source *message,
                                            const uint8_t *public_key, size_t public_key_length)
{
    if ((scheme != STATEFUL_XMSS && scheme != STATEFUL_XMSSMT) || !is_source(signature) ||
        !is_source(message) || public_key == NULL)
        return STATEFUL_ERROR_ARGUMENT;
    stateful_params params;
    const stateful_status status =
        stateful_xmss_read_key(&params, scheme, public_key, public_key_length);
    if (status != STATEFUL_OK)
        return status;
    if (signature->length != params.signature_bytes)
        return STATEFUL_ERROR_SIGNATURE_LENGTH;
    const engine_source pieces = {read_piece, &(source_reading){.source = message}};
    return verify_in_order(&params, &cthash_backend_portable, signature,
                           &(engine_message){.source = &pieces}, public_key);
}
