/* The arithmetic on single coefficients, once for every back end: C's operators act on each lane.
 * Nothing here divides or branches. tests/lattice/proofs.c proves the bounds. */
#ifndef LATTICE_REDUCE_H
#define LATTICE_REDUCE_H

#ifndef LATTICE_HEADER
#define LATTICE_HEADER "portable.h"
#endif
#include LATTICE_HEADER

/* a * w, within KEM_Q * (1/2 + |a| / 2^16) (Barrett). */
INLINE v16 kem_multiply(v16 a, v16 w, v16 quotient)
{
    return difference16(a, w, rounded16(a, quotient), all16(KEM_Q));
}

/* Any value, to within 2187. */
INLINE v16 kem_shrink(v16 a)
{
    return kem_multiply(a, (v16)((v16){0} + 1), all16(KEM_QUOTIENT(1)));
}

/* Any value, to 0 … KEM_Q - 1. */
INLINE v16 kem_reduce(v16 a)
{
    const v16 small = kem_shrink(a);
    return (v16)(small + (negative16(small) & KEM_Q));
}

/* For |x| < 2^13. The estimate is the result or one less, and the remainder tells which. */
INLINE v16 kem_compress(v16 x, unsigned bits)
{
    const v16 estimate = high16((v16)(x * 4), all16(((1 << (14 + bits)) + KEM_Q / 2) / KEM_Q));
    const v16 remainder = difference16(x, all16(1 << bits), estimate, all16(KEM_Q));
    const v16 up = negative16((v16)(KEM_Q / 2 - remainder));
    return (v16)((estimate - up) & (int16_t)((1 << bits) - 1));
}

INLINE v16 kem_decompress(v16 y, unsigned bits)
{
    return rounded16((v16)(y << (15 - bits)), all16(KEM_Q));
}

/* The ones in the low eta bits, less those in the next eta. */
INLINE v16 kem_noise(v16 x, unsigned eta)
{
    const int16_t lowest = (int16_t)(1 | 1 << eta);
    v16 ones = (v16)((x & lowest) + (x >> 1 & lowest));
    if (eta == 3)
        ones = (v16)(ones + (x >> 2 & lowest));
    return (v16)((ones & 3) - (ones >> eta));
}

/* a * w, within DSA_Q * |a| / 2^32 of 0 … DSA_Q. */
INLINE v32 dsa_multiply(v32 a, twiddle w)
{
    return difference32(a, w.value, high32(a, w), all32(DSA_Q));
}

/* From -DSA_Q … 2 * DSA_Q - 1, to 0 … DSA_Q - 1. */
INLINE v32 dsa_reduce(v32 a)
{
    const v32 q = all32(DSA_Q);
    return lift32(lift32(a, q) - q, q);
}

/* Negative where |a| is `bound` or more, whichever the sign of a. */
INLINE v32 dsa_excess(v32 a, int32_t bound)
{
    return (bound - 1 - a) | (bound - 1 + a);
}

/* Of RejBoundedPoly, for a nibble that it keeps. */
INLINE v16 dsa_bounded(v16 nibble, unsigned eta)
{
    return (v16)(eta == 4 ? 4 - nibble : 2 - nibble + 5 * high16(nibble, all16(13108)));
}

/* 2γ2 is a multiple of 2^9. In those units, and one up, a dividend fits in 15 bits. */
INLINE v32 dsa_coarse(v32 a, int32_t plus)
{
    return (a + (plus + 512)) >> 9;
}

/* (a + plus) / 2γ2, for a sum in 0 … DSA_Q + 2γ2. */
INLINE v32 dsa_quotient(v32 a, int32_t plus, dsa_rounding by)
{
    return dsa_coarse(a, plus) * by.reciprocal >> 23;
}

/* HighBits of a reduced r, from dsa_coarse(r, γ2 - 1). */
INLINE v16 dsa_high_bits(v16 coarse, dsa_rounding by)
{
    const v16 high = (v16)(high16(coarse, all16(by.reciprocal)) >> 7);
    return (v16)(high & negative16((v16)(high - (int16_t)by.steps)));
}

typedef struct decomposed {
    v32 high, low;
} decomposed;

/* Of a reduced r. */
INLINE decomposed dsa_decompose(v32 r, dsa_rounding by)
{
    const v32 high = dsa_quotient(r, by.gamma2 - 1, by);
    const v32 wraps = negative32(by.steps - 1 - high);
    return (decomposed){high & ~wraps, r - high * (2 * by.gamma2) + wraps};
}

/* Negative where |LowBits(r)| is `bound` or more. r may be γ2 - bound short of reduced. */
INLINE v32 dsa_low_excess(v32 r, int32_t bound, dsa_rounding by)
{
    const v32 raised = r + (bound - 1) + negative32(DSA_Q - 1 - by.gamma2 - r);
    return 2 * (bound - 1) - raised + dsa_quotient(raised, 0, by) * (2 * by.gamma2);
}

#endif
