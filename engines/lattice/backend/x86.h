/* What AVX2 and AVX-512 share. Their type is `reg`, and X86(operation) names their intrinsics. */
#ifndef LATTICE_X86_H
#define LATTICE_X86_H

#include "vectors.h"

/* Each of the two defines these. */

/* The odd 32-bit lanes of `even` and of `odd`, in turn. */
INLINE v32 high_halves(reg even, reg odd);
/* Adds the products of each pair of lanes. */
INLINE reg add_pair_products(reg sum, reg a, reg b);
/* The even 16-bit lanes of `even`, and the odd ones of `odd`. */
INLINE reg alternate16(reg even, reg odd);

#define APPLY(type, operation, a, b) ((type)X86(operation)((reg)(a), (reg)(b)))

#define high16(a, b) APPLY(v16, mulhi_epi16, a, b)
#define rounded16(a, b) APPLY(v16, mulhrs_epi16, a, b)

INLINE v32 lift32(v32 value, v32 q)
{
    return APPLY(v32, min_epu32, value, value + q);
}

INLINE u8 shuffle_blocks(u8 value, u8 index)
{
    return APPLY(u8, shuffle_epi8, value, index);
}

INLINE u32 join_pairs(v16 value, unsigned bits)
{
    return APPLY(u32, madd_epi16, value, (u32){0} + (1U | 1U << 16 << bits));
}

/* Only the even 32-bit lanes multiply into 64 bits. */
INLINE reg odd_lanes(v32 value)
{
    return X86(shuffle_epi32)((reg)value, 0xf5);
}

typedef struct twiddle {
    v32 value, quotient;
    reg odd_quotient;
} twiddle;

INLINE v32 high32(v32 a, twiddle w)
{
    return high_halves(APPLY(reg, mul_epi32, a, w.quotient),
                       APPLY(reg, mul_epi32, odd_lanes(a), w.odd_quotient));
}

typedef struct dsa_sums {
    reg even, odd;
} dsa_sums;

INLINE void add_products(dsa_sums *sums, v32 a, v32 b)
{
    HIDE(a); /* Or gcc loads each twice, and the loads are then the limit. */
    HIDE(b);
    sums->even = X86(add_epi64)(sums->even, APPLY(reg, mul_epi32, a, b));
    sums->odd = X86(add_epi64)(sums->odd, X86(mul_epi32)(odd_lanes(a), odd_lanes(b)));
}

INLINE reg clear_low_half(reg sum)
{
    const reg multiple = APPLY(reg, mul_epi32, sum, all32(DSA_Q_INVERSE));
    return X86(sub_epi64)(sum, APPLY(reg, mul_epi32, multiple, all32(DSA_Q)));
}

INLINE v32 reduce_products(dsa_sums sums)
{
    HIDE(sums.even);
    HIDE(sums.odd);
    return high_halves(clear_low_half(sums.even), clear_low_half(sums.odd));
}

typedef struct kem_sums {
    v32 even, odd;
} kem_sums;

INLINE void add_pairs(kem_sums *sums, const int16_t *a, const int16_t *even, const int16_t *odd)
{
    sums->even = (v32)add_pair_products((reg)sums->even, *(const reg *)a, *(const reg *)even);
    sums->odd = (v32)add_pair_products((reg)sums->odd, *(const reg *)a, *(const reg *)odd);
}

INLINE void store_pairs(int16_t *out, kem_sums sums)
{
    HIDE(sums.even); /* Or gcc keeps a second copy of each sum, as another type, in the loop. */
    HIDE(sums.odd);
    const u16 low = (u16)alternate16((reg)sums.even, (reg)((u32)sums.odd << 16));
    const v16 high = (v16)alternate16((reg)((u32)sums.even >> 16), (reg)sums.odd);
    *(v16 *)out = high - high16(low * (u16)all16(KEM_Q_INVERSE), all16(KEM_Q));
}

#endif
