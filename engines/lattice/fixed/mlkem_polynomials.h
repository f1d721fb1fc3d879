/* ML-KEM's polynomials on a 32-bit CPU. Packed ones need OVERRUN_BYTES after them. */
#ifndef LATTICE_MLKEM_POLYNOMIALS_H
#define LATTICE_MLKEM_POLYNOMIALS_H

#include "../kernels/twiddles.c" /* NOLINT(bugprone-suspicious-include) */
#include "streams.h"

enum { WORD_Q = KEM_Q, VECTORS = N, LAYERS = 7, ENCODED_BYTES = PACKED_BYTES(12) };
static const int32_t forward_fractions[N / 2], inverse_fractions[N / 2];
#define FORWARD ((const int32_t *const[]){forward_fractions, forward_fractions})
#define INVERSE ((const int32_t *const[]){inverse_fractions, inverse_fractions})
#define STORED int16_t

#include "word_ntt.h"

#define PLAIN_GAMMA(i) POWER(KEM_ZETA, 128 | (i), KEM_Q, 1)

static const int32_t forward_fractions[N / 2] = {LIST_128(FRACTION, KEM_FORWARD, 0)};
static const int32_t inverse_fractions[N / 2] = {LIST_128(FRACTION, KEM_BACKWARD, 0)};
static const int16_t gammas[N / 2] = {LIST_128(+, PLAIN_GAMMA, 0)};

/* Adds a[j] ∘ b[j], for j < count <= 4. Each a is below 2^12 and each b below 5q, so no sum reaches
 * 2^30, and the result is within 5q / 4. */
INLINE void add_dot(kem_poly *sum, const kem_poly *a, const kem_poly *b, size_t count)
{
    for (size_t i = 0; i < N; i += 2) {
        int32_t even = sum->at[i], odd = sum->at[i + 1], wrapped = 0;
        UNROLL
        for (size_t j = 0; j < count; j++) {
            const int32_t a0 = a[j].at[i], a1 = a[j].at[i + 1];
            const int32_t b0 = b[j].at[i], b1 = b[j].at[i + 1];
            even = ct_opaque(even + a0 * b0);
            odd = ct_opaque(ct_opaque(odd + a0 * b1) + a1 * b0);
            wrapped = ct_opaque(wrapped + a1 * b1);
        }
        sum->at[i] = (int16_t)barrett(even + barrett(wrapped) * gammas[i / 2]);
        sum->at[i + 1] = (int16_t)barrett(odd);
    }
}

/* SampleNTT on one block, which is public. It may write one coefficient past `end`. */
INLINE int16_t *take_uniform(int16_t *next, const int16_t *end, const uint8_t *block)
{
    for (const uint8_t *stop = block + SHAKE128_RATE; block != stop; block += 12) {
        UNROLL_IF_FAST
        for (size_t n = 0; n < 4; n++) {
            const int32_t pair = load24(block + 3 * n);
            if ((pair & 0xfff) < KEM_Q)
                *next++ = (int16_t)(pair & 0xfff);
            if (pair >> 12 < KEM_Q)
                *next++ = (int16_t)(pair >> 12);
            if (next >= end)
                return next;
        }
    }
    return next;
}

/* Adds SamplePolyCBD. This is kem_noise on four fields of one word. */
INLINE void add_noise(kem_poly *f, const uint8_t *bytes, unsigned eta)
{
    const int32_t fields = eta == 2 ? 0x1111 : 0x41041, lowest = fields | fields << eta;
    for (int16_t *next = f->at; next != f->at + N; next += 4, bytes += eta) {
        const int32_t x = unpack32(bytes, 0, 8 * eta);
        const int32_t ones = (x & lowest) + (x >> 1 & lowest) + (eta == 3 ? x >> 2 & lowest : 0);
        const int32_t biased = (ones & 3 * fields) + 3 * fields - (ones >> eta & 3 * fields);
        UNROLL_IF_FAST
        for (unsigned n = 0; n < 4; n++)
            next[n] = (int16_t)(next[n] + (biased >> 2 * eta * n & 7) - 3);
    }
}

INLINE int32_t reduced(int32_t a)
{
    return lift32(times(a, FRACTION(1)), KEM_Q);
}

static NOINLINE void encode(uint8_t *bytes, const kem_poly *f)
{
    for (const int16_t *pair = f->at; pair != f->at + N; pair += 2, bytes += 3)
        pack32(bytes, 0, reduced(pair[0]) | reduced(pair[1]) << 12, 24);
}

/* Negative if a coefficient is past the modulus. */
static NOINLINE int32_t decode(kem_poly *f, const uint8_t *bytes)
{
    int32_t excess = 0;
    EACH_FIELD (at, n, bytes, 12) {
        const int32_t value = unpack32(bytes, n, 12);
        f->at[at + n] = (int16_t)value;
        excess |= KEM_Q - 1 - value;
    }
    return excess;
}

/* Of coefficients below 2^13. */
INLINE void pack_compressed(uint8_t *bytes, const kem_poly *f, unsigned bits)
{
    EACH_FIELD (at, n, bytes, bits)
        pack16(bytes, n, kem_compress(f->at[at + n], bits), bits);
}

/* f becomes the decompressed polynomial, plus `times_f` times f. */
INLINE void unpack_compressed(kem_poly *f, int times_f, const uint8_t *bytes, unsigned bits)
{
    EACH_FIELD (at, n, bytes, bits) {
        const int before = times_f != 0 ? times_f * f->at[at + n] : 0;
        f->at[at + n] = (int16_t)(before + kem_decompress(unpack16(bytes, n, bits), bits));
    }
}

#endif
