/* What a back end gives the two front ends. Every kernel gives the same bits on every back end.
 *
 * Coefficients are always in the standards' order, and are signed and not reduced unless a comment
 * says so. Each comment's bounds are on absolute values. */
#ifndef LATTICE_KERNELS_H
#define LATTICE_KERNELS_H

#include "hash/queue.h"

enum { N = 256, KEM_Q = 3329, DSA_Q = 8380417 };

/* A handshake runs with cold caches, where short code is faster than unrolled code. */
#define ONE_AT_A_TIME _Pragma("GCC unroll 1")

/* A kernel may read or overwrite this many bytes after a packed polynomial. */
enum { SLACK_BYTES = 32 };

/* Samplers store whole vectors, so each polynomial ends with room for one. */
enum { VECTOR_BYTES = __STDC_HOSTED__ ? ALIGNMENT : 4 };

/* Modulo KEM_Q. ML-DSA keeps its small polynomials in these too. */
typedef struct kem_poly {
    _Alignas(VECTOR_BYTES) int16_t at[N + VECTOR_BYTES / 2];
} kem_poly;

/* A transformed polynomial, ready to multiply by: each pair (b0, b1) as (b0, γ·b1) and (b1, b0),
 * both times 2^16. */
typedef struct kem_factor {
    _Alignas(VECTOR_BYTES) int16_t even[N], odd[N];
} kem_factor;

typedef struct dsa_poly {
    _Alignas(VECTOR_BYTES) int32_t at[N + VECTOR_BYTES / 4];
} dsa_poly;

/* The `take` of a job whose `output` is a polynomial, and whose `length` starts at 0. */
typedef cthash_taker sampler;

enum { KEM_NTT_BOUND = 18400, KEM_DOT_BOUND = 8000, KEM_INVERSE_BOUND = 2400 };

typedef struct kem_kernels {
    /* From KEM_Q to KEM_NTT_BOUND. */
    void (*ntt)(kem_poly *f, size_t count);
    /* From KEM_DOT_BOUND to KEM_INVERSE_BOUND. */
    void (*inverse_ntt)(kem_poly *f, size_t count);
    /* From KEM_NTT_BOUND, as is `a` below. */
    void (*prepare)(kem_factor *factor, const kem_poly *f);
    /* The sum of a[i * stride] ∘ b[i], for i < count <= 4, within KEM_DOT_BOUND. */
    void (*dot)(kem_poly *sum, const kem_poly *a, size_t stride, const kem_factor *b, size_t count);
    void (*copy)(kem_poly *f, const kem_poly *g);
    void (*add)(kem_poly *f, const kem_poly *g);
    void (*subtract)(kem_poly *f, const kem_poly *g);

    sampler *uniform;       /* SampleNTT */
    sampler *uniform_start; /* The same, from its first three blocks at once. */
    /* SamplePolyCBD, from 64 * eta bytes. */
    void (*noise)(kem_poly *f, const uint8_t *bytes, unsigned eta);
    void (*add_noise)(kem_poly *f, const uint8_t *bytes); /* The same with η = 2, added to f. */

    /* ByteEncode with 12 bits, of any coefficients. */
    void (*encode)(uint8_t *bytes, const kem_poly *f);
    /* The reverse, which does not reduce. Returns whether all are below KEM_Q. */
    bool (*decode)(kem_poly *f, const uint8_t *bytes);
    /* Compress, of coefficients below 2^13, and then ByteEncode. `bits` is 1, 4, 5, 10 or 11. */
    void (*compress)(uint8_t *bytes, const kem_poly *f, unsigned bits);
    void (*decompress)(kem_poly *f, const uint8_t *bytes, unsigned bits);

    /* cthash_wipe, for 128 bytes or more. */
    void (*wipe)(void *memory, size_t length);
    /* Wipes more stack than helpers, kernels and Keccak take below an operation's own buffers. */
    void (*wipe_leaves)(void);
} kem_kernels;

/* What Decompose needs. */
typedef struct dsa_rounding {
    int32_t gamma2;
    int32_t steps;      /* (q - 1) / 2γ2 */
    int32_t reciprocal; /* 2^32 / 2γ2, rounded down */
    unsigned bits;      /* of a packed coefficient of w1 */
} dsa_rounding;

#define DSA_ROUNDING(steps, bits)                                                                  \
    {                                                                                              \
        (DSA_Q - 1) / (2 * (steps)), steps, (1 << 23) / ((DSA_Q - 1) / 512 / (steps)), bits        \
    }

enum { DSA_NTT_BOUND = DSA_Q / 5 * 47, DROPPED_BITS = 13, T1_BITS = 10 };

/* "Reduced" is in 0 … q - 1. */
typedef struct dsa_kernels {
    /* From DSA_Q to DSA_NTT_BOUND. */
    void (*ntt)(dsa_poly *f);
    /* The sum of a[i] ∘ b[i], for i < count <= 8, in the scale that only inverse_ntt takes. All are
     * within DSA_NTT_BOUND, and all of `a` but one within DSA_Q. */
    void (*dot)(dsa_poly *sum, const dsa_poly *a, const dsa_poly *b, size_t count);
    /* From below DSA_Q to reduced. */
    void (*inverse_ntt)(dsa_poly *f);
    void (*widen)(dsa_poly *f, const kem_poly *small);

    sampler *uniform;    /* RejNTTPoly */
    sampler *bounded[2]; /* RejBoundedPoly for η = 2 and 4, into a kem_poly */

    /* BitPack and BitUnpack, with an upper limit of `top`, and 3, 4 or 13 bits. Unpacking returns
     * whether none is below -top. */
    void (*pack_small)(uint8_t *bytes, const kem_poly *f, int16_t top, unsigned bits);
    bool (*unpack_small)(kem_poly *f, const uint8_t *bytes, int16_t top, unsigned bits);
    /* The same for y and z, with 18 or 20 bits and an upper limit of γ1. */
    void (*pack_mask)(uint8_t *bytes, const dsa_poly *f, unsigned bits);
    void (*unpack_mask)(dsa_poly *f, const uint8_t *bytes, unsigned bits);
    /* Power2Round of a reduced `product` plus s2. It packs t1. */
    void (*split)(uint8_t *t1, kem_poly *t0, const dsa_poly *product, const kem_poly *s2);
    /* -t1 * 2^13 */
    void (*unpack_t1)(dsa_poly *f, const uint8_t *bytes);
    /* w1Encode of HighBits, of a reduced w. */
    void (*pack_high_bits)(uint8_t *bytes, const dsa_poly *w, const dsa_rounding *rounding);

    /* Adds `small`, unless that is NULL, and returns whether the norm is below `bound`. */
    bool (*add_and_check)(dsa_poly *z, const kem_poly *small, int32_t bound);
    /* Subtracts `small` from a reduced w, and returns whether the norm of its LowBits is below
     * `bound`, which is γ2 less the most that `small` can be. */
    bool (*subtract_and_check)(dsa_poly *w, const kem_poly *small, int32_t bound,
                               const dsa_rounding *rounding);
    /* MakeHint, of that difference and a reduced c·t0. Lists the places of the ones, which it
     * shows, and returns how many. That is N more if the norm of c·t0 is not below γ2. */
    size_t (*make_hints)(kem_poly *places, const dsa_poly *r, const dsa_poly *ct0,
                         const dsa_rounding *rounding);
} dsa_kernels;

/* The build defines CTHASH_HAVE_AVX2 and so on for those that it has. */
extern const kem_kernels lattice_kem_portable, lattice_kem_neon, lattice_kem_avx2,
    lattice_kem_avx512;
extern const dsa_kernels lattice_dsa_portable, lattice_dsa_neon, lattice_dsa_avx2,
    lattice_dsa_avx512;

#endif
