/* Element-wise arithmetic. Powers come from tables in registers, which take constant time. */
#ifndef CROSS_NEON_ARITHMETIC_H
#define CROSS_NEON_ARITHMETIC_H

#include "kernels.h"
#include "vector.h"

INLINE void subtract_narrow(uint8_t *out, const uint8_t *a, const uint8_t *b, size_t count,
                            unsigned q)
{
    for (size_t i = 0; i < count; i += 16) {
        /* A negative difference wraps to 130 or more, and adding q wraps it back. */
        const uint8x16_t raw = vsubq_u8(vld1q_u8(a + i), vld1q_u8(b + i));
        vst1q_u8(out + i, vminq_u8(raw, vaddq_u8(raw, vdupq_n_u8((uint8_t)q))));
    }
}

INLINE void f127_exponentiate(uint8_t *out, const uint8_t *e, size_t count)
{
    for (size_t i = 0; i < count; i += 16)
        vst1q_u8(out + i, vshlq_u8(vdupq_n_u8(1), vreinterpretq_s8_u8(vld1q_u8(e + i))));
}

/* base + a b, which is at most 126 + 126^2 = 16,002. */
INLINE uint8x16_t f127_fused(uint8x16_t base, uint8x16_t a, uint8x16_t b)
{
    return f127_reduce(vmlal_u8(vmovl_u8(vget_low_u8(base)), vget_low_u8(a), vget_low_u8(b)),
                       vmlal_high_u8(vmovl_high_u8(base), a, b));
}

INLINE void f127_multiply(uint8_t *out, const uint8_t *a, const uint8_t *b, size_t count)
{
    for (size_t i = 0; i < count; i += 16)
        vst1q_u8(out + i, f127_fused(vdupq_n_u8(0), vld1q_u8(a + i), vld1q_u8(b + i)));
}

INLINE void f127_multiply_add(uint8_t *out, const uint8_t *base, unsigned scalar, const uint8_t *a,
                              size_t count)
{
    for (size_t i = 0; i < count; i += 16)
        vst1q_u8(out + i,
                 f127_fused(vld1q_u8(base + i), vdupq_n_u8((uint8_t)scalar), vld1q_u8(a + i)));
}

/* base + a b, which is below 2^18. */
INLINE uint16x8_t f509_fused(uint16x8_t base, uint16x8_t a, uint16x8_t b)
{
    return f509_reduce(vmlal_u16(vmovl_u16(vget_low_u16(base)), vget_low_u16(a), vget_low_u16(b)),
                       vmlal_high_u16(vmovl_high_u16(base), a, b));
}

/* Entry i of a table of sixteen is its bytes 2i and 2i + 1. */
INLINE uint16x8_t look_up(const uint16_t table[16], uint16x8_t index)
{
    const uint8x16x2_t bytes = {
        {vreinterpretq_u8_u16(vld1q_u16(table)), vreinterpretq_u8_u16(vld1q_u16(table + 8))}};
    const uint16x8_t positions = vmlaq_n_u16(vdupq_n_u16(0x0100), index, 0x0202);
    return vreinterpretq_u16_u8(vqtbl2q_u8(bytes, vreinterpretq_u8_u16(positions)));
}

/* g^e = g^(e mod 16) g^(16 floor(e / 16)). */
INLINE void f509_exponentiate(uint16_t *out, const uint8_t *e, size_t count)
{
#define COARSE_POWER(i) F509_POWER(16 * (i))
    static const uint16_t fine[16] = {SIXTEEN(F509_POWER)};
    static const uint16_t coarse[16] = {SIXTEEN(COARSE_POWER)};
    for (size_t i = 0; i < count; i += 8) {
        const uint16x8_t exponents = vmovl_u8(vld1_u8(e + i));
        vst1q_u16(out + i,
                  f509_fused(vdupq_n_u16(0), look_up(fine, vandq_u16(exponents, vdupq_n_u16(15))),
                             look_up(coarse, vshrq_n_u16(exponents, 4))));
    }
}

INLINE void f509_multiply(uint16_t *out, const uint16_t *a, const uint16_t *b, size_t count)
{
    for (size_t i = 0; i < count; i += 8)
        vst1q_u16(out + i, f509_fused(vdupq_n_u16(0), vld1q_u16(a + i), vld1q_u16(b + i)));
}

INLINE void f509_multiply_add(uint16_t *out, const uint16_t *base, unsigned scalar,
                              const uint16_t *a, size_t count)
{
    for (size_t i = 0; i < count; i += 8)
        vst1q_u16(out + i,
                  f509_fused(vld1q_u16(base + i), vdupq_n_u16((uint16_t)scalar), vld1q_u16(a + i)));
}

#endif
