#include "lms.h"

/* Each hash has five LMS types, for heights 5 to 25, and four LM-OTS types, for widths 1 to 8. */
enum { FIRST_TYPE = 5, HEIGHTS = 5, HEIGHT_STEP = 5, FIRST_OTS_TYPE = 1, WIDTHS = 4 };

const lms_hash stateful_lms_hashes[LMS_HASHES] = {
    {"SHA256", STATEFUL_SHA256, 32},
    {"SHA256-192", STATEFUL_SHA256, 24},
    {"SHAKE256", STATEFUL_SHAKE256, 32},
    {"SHAKE256-192", STATEFUL_SHAKE256, 24},
};

uint32_t stateful_lms_type(const tree *t)
{
    const size_t first = FIRST_TYPE + HEIGHTS * lms_hash_index(t->hash, t->n);
    return (uint32_t)first + t->height / HEIGHT_STEP - 1;
}

uint32_t stateful_lms_ots_type(const tree *t)
{
    uint32_t type = (uint32_t)(FIRST_OTS_TYPE + WIDTHS * lms_hash_index(t->hash, t->n));
    for (unsigned width = 1; width < t->width; width *= 2)
        type++;
    return type;
}

bool stateful_lms_read_key(tree *t, const uint8_t *key)
{
    /* A type below the first wraps around, and is too large. */
    const uint32_t type = load_be32(key) - FIRST_TYPE;
    const uint32_t ots_type = load_be32(key + LMS_KEY_OTS_TYPE) - FIRST_OTS_TYPE;
    const size_t hash = FIXED_OR(lms_hash_index(FIXED_STATEFUL_HASH, FIXED_N), type / HEIGHTS);
    if (hash >= LMS_HASHES || type / HEIGHTS != hash || ots_type / WIDTHS != hash)
        return false;
    t->hash = stateful_lms_hashes[hash].hash;
    t->n = stateful_lms_hashes[hash].n;
    t->height = HEIGHT_STEP * (unsigned)(1 + type % HEIGHTS);
    t->width = 1U << ots_type % WIDTHS;
    t->chains = chain_count(t->n, t->width);
    memcpy(t->name, key + LMS_KEY_NAME, LMS_NAME_BYTES);
    return true;
}

stateful_status stateful_hss_read_key(tree *top, const uint8_t *key, size_t length)
{
    if (length < 4 + LMS_KEY_ROOT)
        return STATEFUL_ERROR_KEY_LENGTH;
    const uint32_t levels = load_be32(key);
    if (levels < 1 || levels > HSS_MAX_LEVELS || !stateful_lms_read_key(top, key + 4))
        return STATEFUL_ERROR_KEY_TYPE;
    return length == 4 + lms_key_bytes(top->n) ? STATEFUL_OK : STATEFUL_ERROR_KEY_LENGTH;
}

void stateful_lms_begin(hasher *h, const tree *t, uint32_t number, unsigned tag)
{
    uint8_t header[LMS_NAME_BYTES + 6];
    copy_bytes(header, t->name, LMS_NAME_BYTES);
    store_be32(header + LMS_NAME_BYTES, number);
    put_number(header + LMS_NAME_BYTES + 4, 2, tag);
    hasher_begin(h, t);
    hasher_add(h, header, sizeof header);
}

void stateful_lms_step(const tree *t, uint8_t *next, const uint8_t *value, uint32_t q,
                       unsigned chain, uint8_t step)
{
    hasher h;
    stateful_lms_begin(&h, t, q, chain);
    hasher_add(&h, &step, 1);
    hasher_add(&h, value, node_bytes(t));
    hasher_end(&h, next);
}

void stateful_lms_end_leaf(hasher *key, uint8_t *leaf, uint32_t q)
{
    const tree *t = key->tree;
    hasher_end(key, leaf);
    stateful_lms_begin(key, t, ((uint32_t)1 << t->height) + q, LMS_D_LEAF);
    hasher_add(key, leaf, node_bytes(t));
    hasher_end(key, leaf);
}

void stateful_lms_join(const tree *t, uint8_t *parent, const uint8_t *left, const uint8_t *right,
                       unsigned height, uint32_t index)
{
    hasher h;
    stateful_lms_begin(&h, t, ((uint32_t)1 << (t->height - height - 1)) + index, LMS_D_INTR);
    hasher_add(&h, left, node_bytes(t));
    hasher_add(&h, right, node_bytes(t));
    hasher_end(&h, parent);
}
