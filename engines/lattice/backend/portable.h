/* The back end of one lane, in plain C. Its functions define what those of the others do in each
 * of their lanes. A v16 holds LANES16 coefficients, and a v32 LANES32. */
#ifndef LATTICE_BACKEND_H
#define LATTICE_BACKEND_H

#include "../kernels/twiddles.h"

typedef int16_t v16;
typedef int32_t v32;

enum { LANES16 = 1, LANES32 = 1, LANE_LAYERS = 0 };
/* The layers of a transform that one visit to memory serves. */
enum { MERGED_LAYERS = 3 };

/* For a microcontroller, gcc would make a product with a constant a longer chain of shifts. */
#define all16(value) ((v16)FIXED_OR(ct_opaque(value), value))
#define all32(value) ((v32)FIXED_OR(ct_opaque(value), value))
#define lane_numbers 0
#define load_wide(small) ((v32)(small)[0])
/* From LANES16 coefficients, which fit in 15 bits and a sign, and are not negative. */
#define narrow(wide) ((v16)(wide)[0])

/* Ones where the value is negative. */
#define negative16(value) ((v16)ct_opaque((value) >> 15))
#define negative32(value) ct_opaque((value) >> 31)
/* The same, as a bit for each lane. */
#define signs16(value) ((uint32_t)negative16(value) & 1)
#define signs32(value) ((uint32_t)negative32(value) & 1)

/* Adds q where the value is negative. It is at least -q. */
INLINE v32 lift32(v32 value, v32 q)
{
    return value + (negative32(value) & q);
}

INLINE v16 high16(v16 a, v16 b)
{
    return (v16)((int32_t)a * b >> 16);
}

INLINE v16 rounded16(v16 a, v16 b)
{
    return (v16)(((int32_t)a * b + (1 << 14)) >> 15);
}

/* a * b - c * d, modulo 2^16 or 2^32. */
INLINE v16 difference16(v16 a, v16 b, v16 c, v16 d)
{
    return (v16)((uint32_t)(a * b) - (uint32_t)(c * d));
}

INLINE v32 difference32(v32 a, v32 b, v32 c, v32 d)
{
    return (v32)((uint32_t)a * (uint32_t)b - (uint32_t)c * (uint32_t)d);
}

typedef struct twiddle {
    v32 value, quotient;
} twiddle;

#define twiddle_half(part) ((v16)(part))

/* For the blocks that are in the lanes after `step` interleavings: 2^step, from these on. */
INLINE twiddle load_twiddle(const int32_t *values, const int32_t *quotients, unsigned step)
{
    (void)step;
    return (twiddle){*values, *quotients};
}

/* The high half of the product with the twiddle's quotient, which is even. */
INLINE v32 high32(v32 a, twiddle w)
{
    return (v32)((int64_t)a * w.quotient >> 32);
}

/* Sums of products, which are then divided by 2^32 modulo DSA_Q (Montgomery). */
typedef struct dsa_sums {
    int64_t sum;
} dsa_sums;

INLINE void add_products(dsa_sums *sums, v32 a, v32 b)
{
    sums->sum += (int64_t)a * b;
}

INLINE v32 reduce_products(dsa_sums sums)
{
    const int32_t multiple = (int32_t)((uint32_t)sums.sum * (uint32_t)all32(DSA_Q_INVERSE));
    const int64_t excess = (int64_t)multiple * all32(DSA_Q);
    /* The low halves are equal, which saves a 32-bit CPU a borrow. */
    return (v32)FIXED_OR((sums.sum >> 32) - (excess >> 32), (sums.sum - excess) >> 32);
}

/* The same for PAIRED coefficients of ML-KEM, and 2^16. */
enum { PAIRED = 2 };

typedef struct kem_sums {
    int32_t even, odd;
} kem_sums;

INLINE void add_pairs(kem_sums *sums, const int16_t *a, const int16_t *even, const int16_t *odd)
{
    sums->even += a[0] * even[0] + a[1] * even[1];
    sums->odd += a[0] * odd[0] + a[1] * odd[1];
}

INLINE int16_t reduce_sum(int32_t sum)
{
    const int16_t multiple = (int16_t)((uint32_t)sum * (uint32_t)KEM_Q_INVERSE);
    return (int16_t)((sum - multiple * KEM_Q) >> 16);
}

INLINE void store_pairs(int16_t *out, kem_sums sums)
{
    out[0] = reduce_sum(sums.even);
    out[1] = reduce_sum(sums.odd);
}

/* Stores coefficients from `first` on, with the two of each pair exchanged. */
INLINE void store_swapped(int16_t *out, size_t first, v16 value)
{
    out[first ^ 1] = value;
}

/* Stores the lanes whose bit is set, in order, and perhaps others after them. Returns how many. */
INLINE size_t store_kept(int16_t *out, v16 value, uint32_t kept)
{
    *out = value;
    return kept;
}

/* Fields of `bits` <= 24 each, from number `first` on. They are packed in order. */
INLINE v32 unpack32(const uint8_t *bytes, size_t first, unsigned bits)
{
    const uint8_t *from = bytes + first * bits / 8;
    const uint32_t window = from[0] | (uint32_t)from[1] << 8 | (uint32_t)from[2] << 16 |
                            (bits > 17 ? (uint32_t)from[3] << 24 : 0);
    return ct_opaque((v32)(window >> first * bits % 8 & ((1U << bits) - 1)));
}

INLINE void pack32(uint8_t *bytes, size_t first, v32 value, unsigned bits)
{
    uint8_t *to = bytes + first * bits / 8;
    const unsigned offset = first * bits % 8;
    const uint32_t window = (uint32_t)value << offset | (offset > 0 ? to[0] : 0);
    for (unsigned i = 0; i < CEIL_DIV(bits + 7, 8); i++)
        to[i] = (uint8_t)(window >> 8 * i);
}

#define unpack16(bytes, first, bits) ((v16)unpack32(bytes, first, bits))
#define pack16 pack32

#endif
