/* The specification's steps on one key and on one round, for the shape that CROSS_SHAPE names.
 * rounds.c takes a tile of rounds through each of them, and stream/round.c a single round. */
#ifndef CROSS_STEPS_H
#define CROSS_STEPS_H

#include "vectors.h"
#include "xof.h"

enum {
    STREAM_BYTES = BUDGET_E + BUDGET_U,
    /* u' rarely rejects more than a few candidates. Where that leaves the last block of the budget
     * unread (rsdp256), the block is squeezed only for a round that turns out to need it. */
    LIKELY_BYTES = MIN(STREAM_BYTES, ROUND_UP(BUDGET_E + Y_BYTES + 8, RATE)),
    RESPONSE_BYTES = Y_BYTES + V_BYTES,
    CMT0_INPUT_BYTES = S_BYTES + V_BYTES + DIGEST_BYTES,
};

#define ALIGNED _Alignas(VECTOR_ALIGNMENT)

/* Samples x from XOF(seed_e), and computes s. The caller wipes the stack. */
INLINE void sample_secret(fz *lifted_x, fp *s, uint8_t *packed_s, const key_matrices *key,
                          cthash_sponge *xof)
{
    uint8_t stream[BUDGET_E + KERNEL_SLACK] = {0};
    fz x[CAPACITY(D)];
    fp error[CAPACITY(N)] = {0};
    uint8_t packed[S_BYTES + KERNEL_SLACK];

    cthash_squeeze(xof, stream, BUDGET_E);
    sample_fz(x, D, stream, BUDGET_E);
    lift(lifted_x, key, x);
    FP(exponentiate)(error, lifted_x, N);
    syndrome(s, key, error);
    fp_pack(packed, s, N - K);
    memcpy(packed_s, packed, S_BYTES);
}

/* False if s is not canonical. */
INLINE bool unpack_syndrome(fp *s, const uint8_t *packed_s)
{
    uint8_t packed[S_BYTES + KERNEL_SLACK] = {0};
    memcpy(packed, packed_s, S_BYTES);
    return unpack_fp(s, packed, N - K);
}

/* What the seed of a round expands to: u' and lift(x'). */
typedef struct round_vectors {
    fp *u;
    fz *x;
} round_vectors;

/* The temporaries of one round. */
typedef struct round_scratch {
    ALIGNED uint8_t stream[ROUND_UP(STREAM_BYTES, 8) + KERNEL_SLACK];
    ALIGNED fz short_vector[CAPACITY(D)]; /* x' or v, before it is lifted */
    ALIGNED fz lifted_v[CAPACITY(N)];
    ALIGNED fp y[CAPACITY(N)];
    ALIGNED fp scaled[CAPACITY(N)];
    ALIGNED fp s[CAPACITY(N - K)];
    ALIGNED uint8_t cmt0_input[CMT0_INPUT_BYTES + KERNEL_SLACK];
} round_scratch;

/* The three steps from round->stream to the vectors. */
INLINE void sample_x(round_scratch *round, round_vectors out)
{
    sample_fz(D < N ? round->short_vector : out.x, D, round->stream, BUDGET_E);
}

/* Returns whether the first `bytes` of the stream sufficed. */
INLINE bool sample_u(const round_scratch *round, round_vectors out, size_t bytes)
{
    return sample_fp(out.u, N, P, round->stream + BUDGET_E, bytes - BUDGET_E);
}

INLINE void lift_x(const round_scratch *round, round_vectors out, const key_matrices *key)
{
    if (D < N)
        lift(out.x, key, round->short_vector);
}

/* lift(v) = lift(x) - lift(x'), since lifting is linear. */
INLINE void difference(round_scratch *round, const fz *secret_x, const fz *x)
{
    subtract_narrow(round->lifted_v, secret_x, x, N, Z);
}

INLINE void pack_v(uint8_t *out, const round_scratch *round)
{
    pack_narrow(out, round->lifted_v + (N - D), D, FZ_BITS);
}

/* pack(y), for y = u' + a g^lift(x'). `out` may be where u' is. */
INLINE void pack_y(uint8_t *out, round_scratch *round, round_vectors vectors, unsigned a)
{
    FP(exponentiate)(round->scaled, vectors.x, N);
    FP(multiply_add)(round->y, vectors.u, a, round->scaled, N);
    fp_pack(out, round->y, N);
}

/* scaled = g^lift(v) * vector. */
INLINE void scale(round_scratch *round, const fp *vector)
{
    FP(exponentiate)(round->scaled, round->lifted_v, N);
    FP(multiply)(round->scaled, round->scaled, vector, N);
}

/* Sets y and lift(v) from pack(y) || pack(v). False if either is not canonical. */
INLINE bool unpack_response(round_scratch *round, const key_matrices *key, const uint8_t *packed)
{
    if (!unpack_fp(round->y, packed, N) || !unpack_fz(round->short_vector, packed + Y_BYTES, D))
        return false;
    lift(round->lifted_v, key, round->short_vector);
    return true;
}

/* Subtracts a s from the round's syndrome, which leaves the signer's s'. */
INLINE void subtract_syndrome(round_scratch *round, unsigned a, const fp *s)
{
    FP(multiply_add)(round->s, round->s, P - a, s, N - K);
}

/* pack(s') || pack(v) || salt. */
INLINE void pack_cmt0_input(round_scratch *round, const uint8_t *salt)
{
    fp_pack(round->cmt0_input, round->s, N - K);
    pack_v(round->cmt0_input + S_BYTES, round);
    memcpy(round->cmt0_input + S_BYTES + V_BYTES, salt, DIGEST_BYTES);
}

#endif
