/* What the engine knows about a parameter set, beyond the public cross_set. */
#ifndef CROSS_PARAMS_H
#define CROSS_PARAMS_H

#include "cross.h"
#include "shapes.h"

/* The largest values over all sets. */
enum { MAX_CODE_LENGTH = 251, MAX_SEED_BYTES = FIXED_OR(FIXED_N, 32) };
enum { MAX_DIGEST_BYTES = 2 * MAX_SEED_BYTES };
enum { MAX_ROUNDS = 832, MAX_COVER = 251, MAX_CHALL1_BYTES = 842, MAX_CHALL2_BYTES = 2269 };

typedef struct cross_params {
    cross_set set; /* first, so that a pointer to it is a pointer to the whole */
    cross_shape shape;
    bool flat_trees;
    size_t t;          /* rounds */
    size_t w;          /* seeded rounds */
    size_t tree_nodes; /* entries of `path` and of `proof` */
    size_t rate;       /* of the set's SHAKE, in bytes */
    size_t seed_bytes; /* L; key seeds, salts and digests have set.digest_bytes = 2L */
    size_t y_bytes;
    size_t v_bytes;
    size_t chall1_bytes;
    size_t chall2_bytes;
} cross_params;

extern const cross_params cross_fixed_params;
/* The `params` of a stream's work or walk. */
#define PARAMS(holder) params_of(&(holder)->params->set)

INLINE const cross_params *params_of(const cross_set *set)
{
    (void)set;
    return FIXED_OR(&cross_fixed_params, (const cross_params *)set);
}

/* Domain separators: the c of XOF(x, c). H(x, c) uses DOMAIN_HASH + c. */
enum { DOMAIN_HASH = 32768 };
#define DOMAIN_ROUND(params, i) (2 * (params)->t - 1 + (i))
#define DOMAIN_CHALL1(params) (3 * (params)->t - 1)
#define DOMAIN_CHALL2(params) (3 * (params)->t)
#define DOMAIN_KEY_SEEDS(params) (3 * (params)->t + 1)
#define DOMAIN_MATRICES(params) (3 * (params)->t + 2)
#define DOMAIN_EXPONENTS(params) (3 * (params)->t + 3)
/* Ours: the scheme's own separators end at DOMAIN_HASH + 3t - 2. */
enum { DOMAIN_HEDGE = 65535 };

/* The rounds from `first` up to, but not including, `end`. */
typedef struct round_range {
    size_t first, end;
} round_range;

/* Where each field of a signature starts. */
typedef struct signature_layout {
    size_t salt, digest_cmt, digest_chall2, path, proof, cmt1, responses;
} signature_layout;

signature_layout cross_signature_layout(const cross_params *params);

/* False for NULL, and for the zeros that a spoilt cross_message leaves, which no hash gives. */
bool cross_is_digest(const uint8_t *digest);

/* The status of a packed key's pointers and length. */
cross_status cross_check_key_length(const cross_set *set, const uint8_t *packed, size_t length,
                                    bool secret);

#endif
