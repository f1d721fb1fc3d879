/* One LMS tree (RFC 8554 and 9858): its type codes, its sizes, and its hashes one at a time. */
#ifndef STATEFUL_LMS_H
#define STATEFUL_LMS_H

#include "hasher.h"

enum { HSS_MAX_LEVELS = 8, LMS_MAX_N = 32, LMS_NAME_BYTES = 16 };
enum { LMS_D_PBLC = 0x8080, LMS_D_MESG = 0x8181, LMS_D_LEAF = 0x8282, LMS_D_INTR = 0x8383 };
/* Stands for the step of a chain in the hash that makes its secret. */
enum { LMS_SECRET_STEP = 0xff };

/* A public key is u32(LMS type) || u32(LM-OTS type) || I || T[1]. */
enum { LMS_KEY_OTS_TYPE = 4, LMS_KEY_NAME = 8, LMS_KEY_ROOT = LMS_KEY_NAME + LMS_NAME_BYTES };
enum { LMS_MAX_KEY_BYTES = LMS_KEY_ROOT + LMS_MAX_N };
/* A signature is u32(q) || u32(LM-OTS type) || C || y || u32(LMS type) || path. */
enum { LMS_SIGNATURE_OTS_TYPE = 4, LMS_SIGNATURE_C = 8 };

typedef struct lms_hash {
    const char *name;
    stateful_hash hash;
    unsigned n;
} lms_hash;

/* In the order of their type codes. */
enum { LMS_HASHES = 4 };
extern const lms_hash stateful_lms_hashes[LMS_HASHES];

INLINE size_t lms_hash_index(stateful_hash hash, unsigned n)
{
    return (hash == STATEFUL_SHAKE256 ? 2U : 0U) + (n == 24 ? 1U : 0U);
}

INLINE size_t lms_key_bytes(unsigned n)
{
    return LMS_KEY_ROOT + n;
}

INLINE size_t lms_signature_bytes(unsigned n, unsigned height, unsigned width)
{
    return 12 + n * (1 + chain_count(n, width) + height);
}

uint32_t stateful_lms_type(const tree *t);
uint32_t stateful_lms_ots_type(const tree *t);
/* Fills the hash, the sizes and the name from the first LMS_KEY_ROOT bytes of a public key.
 * False if its types are unknown, or are of different hashes. */
bool stateful_lms_read_key(tree *t, const uint8_t *key);
/* The same for the top tree of an HSS key, whose length and count of levels it checks too. */
stateful_status stateful_hss_read_key(tree *top, const uint8_t *key, size_t length);

/* Starts a hash with I || u32(number) || u16(tag). */
void stateful_lms_begin(hasher *h, const tree *t, uint32_t number, unsigned tag);
/* One step of a chain of leaf `q`. `next` may be `value`. */
void stateful_lms_step(const tree *t, uint8_t *next, const uint8_t *value, uint32_t q,
                       unsigned chain, uint8_t step);
/* Ends the hash of a one-time public key, and makes it leaf `q`. */
void stateful_lms_end_leaf(hasher *key, uint8_t *leaf, uint32_t q);
join_function stateful_lms_join;

/* How a verifier hashes. */
typedef struct hss_method {
    const cthash_backend *backend;
    /* Takes the chains that start at `offset` to their ends, and adds those to the hash. False if a
     * read failed. */
    bool (*add_chain_ends)(hasher *h, uint32_t q, const uint8_t *digest,
                           const stateful_source *signature, size_t offset);
} hss_method;

stateful_status stateful_hss_verify_by(const hss_method *method, const stateful_source *signature,
                                       const engine_message *message, const uint8_t *public_key,
                                       size_t public_key_length);

#endif
