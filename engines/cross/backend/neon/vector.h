/* Reductions that the NEON kernels share. */
#ifndef CROSS_NEON_VECTOR_H
#define CROSS_NEON_VECTOR_H

#include <arm_neon.h>

#include "hash/compiler.h"

/* Sixteen values below 2^14 to reduced bytes. 2^7 = 1, so one fold leaves at most 127 + 127. */
INLINE uint8x16_t f127_reduce(uint16x8_t low, uint16x8_t high)
{
    const uint8x16_t p = vdupq_n_u8(127);
    uint8x16_t x = vaddq_u8(vandq_u8(vmovn_high_u16(vmovn_u16(low), high), p),
                            vshrn_high_n_u16(vshrn_n_u16(low, 7), high, 7));
    /* Where a subtraction wraps, it is not the minimum. */
    x = vminq_u8(x, vsubq_u8(x, p));
    return vminq_u8(x, vsubq_u8(x, p));
}

/* Eight values below 2^26 to reduced ones. 2^9 = 3 and 2^18 = 9, so the folds leave at most
 * 511 + 3 * 511 + 9 * 255 = 4,339, then 511 + 3 * 8. */
INLINE uint16x8_t f509_reduce(uint32x4_t low, uint32x4_t high)
{
    const uint16x8_t mask = vdupq_n_u16(511);
    const uint16x8_t middle = vandq_u16(vshrn_high_n_u32(vshrn_n_u32(low, 9), high, 9), mask);
    const uint16x8_t top = vshrq_n_u16(vshrn_high_n_u32(vshrn_n_u32(low, 16), high, 16), 2);
    uint16x8_t x = vandq_u16(vmovn_high_u32(vmovn_u32(low), high), mask);
    x = vmlaq_n_u16(vmlaq_n_u16(x, middle, 3), top, 9);
    x = vmlaq_n_u16(vandq_u16(x, mask), vshrq_n_u16(x, 9), 3);
    return vminq_u16(x, vsubq_u16(x, vdupq_n_u16(509)));
}

#endif
