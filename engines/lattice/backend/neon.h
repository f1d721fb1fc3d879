/* NEON, on AArch64. */
#ifndef LATTICE_BACKEND_H
#define LATTICE_BACKEND_H

#include <arm_neon.h>

#include "engine/compact.h"

#define BACKEND_BYTES 16

enum { LANE_LAYERS = 2, MERGED_LAYERS = 4 };

#include "vectors.h"

#define load_wide(small) ((v32)vmovl_s16(vld1_s16(small)))
#define narrow(wide) ((v16)vuzp1q_s16((int16x8_t)(wide)[0], (int16x8_t)(wide)[1]))
#define rounded16(a, b) ((v16)vqrdmulhq_s16((int16x8_t)(a), (int16x8_t)(b)))

INLINE uint32_t signs16(v16 value)
{
    return vaddvq_u16((uint16x8_t)(negative16(value) & (v16){1, 2, 4, 8, 16, 32, 64, 128}));
}

INLINE uint32_t signs32(v32 value)
{
    return vaddvq_u32((uint32x4_t)(negative32(value) & (v32){1, 2, 4, 8}));
}

INLINE v32 lift32(v32 value, v32 q)
{
    return (v32)vminq_u32((uint32x4_t)value, (uint32x4_t)(value + q));
}

/* NEON doubles the high half of a product. */
INLINE v16 high16(v16 a, v16 b)
{
    return (v16)vqdmulhq_s16((int16x8_t)a, (int16x8_t)b) >> 1;
}

typedef struct twiddle {
    v32 value, quotient;
} twiddle;

INLINE v32 high32(v32 a, twiddle w)
{
    return (v32)vqdmulhq_s32((int32x4_t)a, (int32x4_t)(w.quotient >> 1));
}

INLINE v32 spread(const int32_t *from, unsigned step)
{
    return (v32)(step == 0   ? vld1q_dup_s32(from)
                 : step == 1 ? vcombine_s32(vld1_s32(from), vld1_s32(from))
                             : vld1q_s32(from));
}

INLINE twiddle load_twiddle(const int32_t *values, const int32_t *quotients, unsigned step)
{
    return (twiddle){spread(values, step), spread(quotients, step)};
}

INLINE void interleave(v32 *a, v32 *b, unsigned step)
{
    (void)step;
    const int32x4_t x = (int32x4_t)*a, y = (int32x4_t)*b;
    *a = (v32)vzip1q_s32(x, y);
    *b = (v32)vzip2q_s32(x, y);
}

INLINE void deinterleave(v32 *a, v32 *b, unsigned step)
{
    (void)step;
    const int32x4_t x = (int32x4_t)*a, y = (int32x4_t)*b;
    *a = (v32)vuzp1q_s32(x, y);
    *b = (v32)vuzp2q_s32(x, y);
}

typedef struct dsa_sums {
    int64x2_t low, high;
} dsa_sums;

INLINE void add_products(dsa_sums *sums, v32 a, v32 b)
{
    sums->low = vmlal_s32(sums->low, vget_low_s32((int32x4_t)a), vget_low_s32((int32x4_t)b));
    sums->high = vmlal_high_s32(sums->high, (int32x4_t)a, (int32x4_t)b);
}

INLINE v32 reduce_products(dsa_sums sums)
{
    const u32 low = (u32)vuzp1q_s32((int32x4_t)sums.low, (int32x4_t)sums.high);
    add_products(&sums, (v32)(low * (u32)all32(DSA_Q_INVERSE)), all32(-DSA_Q));
    return (v32)vuzp2q_s32((int32x4_t)sums.low, (int32x4_t)sums.high);
}

/* The products of the first two pairs and of the last two, each still by itself. */
typedef struct kem_sums {
    int32x4_t even[2], odd[2];
} kem_sums;

INLINE void add_products16(int32x4_t sums[2], int16x8_t a, int16x8_t b)
{
    sums[0] = vmlal_s16(sums[0], vget_low_s16(a), vget_low_s16(b));
    sums[1] = vmlal_high_s16(sums[1], a, b);
}

INLINE void add_pairs(kem_sums *sums, const int16_t *a, const int16_t *even, const int16_t *odd)
{
    add_products16(sums->even, vld1q_s16(a), vld1q_s16(even));
    add_products16(sums->odd, vld1q_s16(a), vld1q_s16(odd));
}

INLINE void store_pairs(int16_t *out, kem_sums sums)
{
    const int16x8_t even = (int16x8_t)vpaddq_s32(sums.even[0], sums.even[1]);
    const int16x8_t odd = (int16x8_t)vpaddq_s32(sums.odd[0], sums.odd[1]);
    const v16 multiple = (v16)((u16)vtrn1q_s16(even, odd) * (u16)all16(KEM_Q_INVERSE));
    *(v16 *)out = (v16)vtrn2q_s16(even, odd) - high16(multiple, all16(KEM_Q));
}

INLINE u8 shuffle_blocks(u8 value, u8 index)
{
    return (u8)vqtbl1q_u8((uint8x16_t)value, (uint8x16_t)index);
}

INLINE u8 gather_blocks(const uint8_t *bytes, unsigned stride, u8 index)
{
    (void)stride;
    return shuffle_blocks((u8)vld1q_u8(bytes), index);
}

INLINE void scatter_blocks(uint8_t *bytes, unsigned stride, u8 value)
{
    (void)stride;
    vst1q_u8(bytes, (uint8x16_t)value);
}

INLINE u32 join_pairs(v16 value, unsigned bits)
{
    return ((u32)value & UINT16_MAX) | (u32)value >> 16 << bits;
}

INLINE size_t store_kept(int16_t *out, v16 value, uint32_t kept)
{
    const u16 index = (u16)vmovl_u8(vcreate_u8(engine_kept_positions[kept])) * 0x0202 + 0x0100;
    vst1q_s16(out, (int16x8_t)shuffle_blocks((u8)value, (u8)index));
    return (size_t)__builtin_popcount(kept);
}

#endif
