/* The specification's operations on vectors, for the shape that CROSS_SHAPE names: this file binds
 * the kernels to a field and to constant lengths. */
#ifndef CROSS_VECTORS_H
#define CROSS_VECTORS_H

#include "kernels.h"
#include "shapes.h"

#define THIS_SHAPE CONCAT(SHAPE_, CROSS_SHAPE)
#define SHAPE_CONSTANTS(lambda, p, n, k, d, bits_e, bits_u, bits_v, bits_w)                        \
    P = (p), N = (n), K = (k), D = (d), BUDGET_E = CEIL_DIV(bits_e, 8),                            \
    BUDGET_U = CEIL_DIV(bits_u, 8), BUDGET_V = CEIL_DIV(bits_v, 8), BUDGET_W = CEIL_DIV(bits_w, 8)

enum {
    THIS_SHAPE(SHAPE_CONSTANTS),
    FP_BITS = FP_BITS_OF(P),
    FZ_BITS = FZ_BITS_OF(P),
    Z = (1 << FZ_BITS) - 1,
    RATE = THIS_SHAPE(GET_RATE),
    SEED_BYTES = THIS_SHAPE(GET_SEED_BYTES),
    DIGEST_BYTES = 2 * SEED_BYTES,
    S_BYTES = THIS_SHAPE(GET_S_BYTES),
    Y_BYTES = THIS_SHAPE(GET_Y_BYTES),
    V_BYTES = THIS_SHAPE(GET_V_BYTES),
};

typedef uint8_t fz;

#if THIS_SHAPE(GET_P) == 127
typedef uint8_t fp;
#define FP(kernel) f127_##kernel
#define FP_MATRIX_BYTES F127_MATRIX_BYTES
#define fp_sample(out, count, q, stream, limit) sample_narrow(out, count, FP_BITS, q, stream, limit)
#define fp_pack(out, in, count) pack_narrow(out, in, count, FP_BITS)
#define fp_unpack(out, in, count) unpack_narrow(out, in, count, FP_BITS)
#else
typedef uint16_t fp;
#define FP(kernel) f509_##kernel
#define FP_MATRIX_BYTES F509_MATRIX_BYTES
#define fp_sample sample_wide
#define fp_pack pack_wide
#define fp_unpack unpack_wide
#endif

_Static_assert(N - K <= MAX_MATRIX_COLUMNS && N - D <= MAX_MATRIX_COLUMNS,
               "the kernels have registers for MAX_MATRIX_COLUMNS");
_Static_assert(K <= MAX_MATRIX_ROWS && (D == N || D <= MAX_MATRIX_ROWS),
               "the kernels' accumulators are sized for MAX_MATRIX_ROWS");

/* Past its budget a stream reads as zero. So a sampler that runs out takes the spare bits of the
 * last byte, which are too few to reach any modulus, and then zeros. */
INLINE unsigned spare_bits(const uint8_t *stream, size_t budget, unsigned bits)
{
    return (unsigned)stream[budget - 1] >> (8 - 8 * budget % bits);
}

INLINE void sample_fz(fz *out, size_t count, const uint8_t *stream, size_t budget)
{
    const size_t kept = sample_narrow(out, count, FZ_BITS, Z, stream, 8 * budget / FZ_BITS);
    if (kept < count) {
        memset(out + kept, 0, count - kept);
        out[kept] = (fz)spare_bits(stream, budget, FZ_BITS);
    }
    memset(out + count, 0, KERNEL_SLACK);
}

/* Returns whether the budget sufficed. */
INLINE bool sample_fp(fp *out, size_t count, unsigned q, const uint8_t *stream, size_t budget)
{
    const size_t kept = fp_sample(out, count, q, stream, 8 * budget / FP_BITS);
    if (kept < count) {
        memset(out + kept, 0, (count - kept) * sizeof(fp));
        out[kept] = (fp)spare_bits(stream, budget, FP_BITS);
    }
    memset(out + count, 0, KERNEL_SLACK * sizeof(fp));
    return kept >= count;
}

INLINE bool padding_is_zero(const uint8_t *packed, size_t count, unsigned bits)
{
    const size_t used = count * bits % 8;
    return used == 0 || packed[count * bits / 8] >> used == 0;
}

/* The two unpackers return whether the encoding is canonical. */
INLINE bool unpack_fp(fp *out, const uint8_t *packed, size_t count)
{
    fp largest = 0;
    fp_unpack(out, packed, count);
    for (size_t i = 0; i < PADDED(count); i++)
        largest = MAX(largest, out[i]);
    return largest < P && padding_is_zero(packed, count, FP_BITS);
}

INLINE bool unpack_fz(fz *out, const uint8_t *packed, size_t count)
{
    fz largest = 0;
    unpack_narrow(out, packed, count, FZ_BITS);
    for (size_t i = 0; i < PADDED(count); i++)
        largest = MAX(largest, out[i]);
    return largest < Z && padding_is_zero(packed, count, FZ_BITS);
}

/* W has no columns in R-SDP, where d = n. */
typedef struct key_matrices {
    _Alignas(MATRIX_ALIGNMENT) uint8_t v[FP_MATRIX_BYTES(K, N - K)];
    _Alignas(MATRIX_ALIGNMENT) uint8_t w[MAX(1, F127_MATRIX_BYTES(D, N - D))];
} key_matrices;

/* lift(x): x W, then x. It is linear, and x is the last d elements of its result. */
INLINE void lift(fz *out, const key_matrices *key, const fz *x)
{
    if (D < N)
        f127_product(out, x, key->w, D, N - D, NULL);
    memcpy(out + (N - D), x, PADDED(D));
}

INLINE void syndrome(fp *out, const key_matrices *key, const fp *u)
{
    FP(product)(out, u, key->v, K, N - K, u + K);
}

#endif
