/* Packing, with table look-ups for the bytes and shifts for the bits. */
#ifndef CROSS_NEON_PACK_H
#define CROSS_NEON_PACK_H

#include "kernels.h"
#include "vector.h"

/* Zeroes the bytes from `count` on. */
INLINE uint8x16_t first_bytes(uint8x16_t value, size_t count)
{
    static const uint8_t positions[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return vandq_u8(value, vcltq_u8(vld1q_u8(positions), vdupq_n_u8((uint8_t)MIN(count, 16))));
}

/* Eight elements, from `bits` bytes: fetch the two bytes that hold each, and shift it down. */
INLINE uint16x8_t unpack_8(const uint8_t *packed, unsigned bits)
{
#define WINDOW(i) (uint16_t)(bits * (i) / 8 * 0x0101 + 0x0100)
#define LOWER(i) (int16_t)(-(int)(bits * (i) % 8))
    const uint16_t windows[8] = {EIGHT(WINDOW)};
    const int16_t shifts[8] = {EIGHT(LOWER)};
    const uint8x16_t pairs = vqtbl1q_u8(vld1q_u8(packed), vreinterpretq_u8_u16(vld1q_u16(windows)));
    return vandq_u16(vshlq_u16(vreinterpretq_u16_u8(pairs), vld1q_s16(shifts)),
                     vdupq_n_u16((uint16_t)((1U << bits) - 1)));
}

INLINE void unpack_narrow(uint8_t *out, const uint8_t *packed, size_t count, unsigned bits)
{
    for (size_t i = 0; i < count; i += 8, packed += bits)
        vst1_u8(out + i, vmovn_u16(unpack_8(packed, bits)));
    memset(out + count, 0, PADDED(count) - count);
}

INLINE void unpack_wide(uint16_t *out, const uint8_t *packed, size_t count)
{
    for (size_t i = 0; i < count; i += 8, packed += 9)
        vst1q_u16(out + i, unpack_8(packed, 9));
    memset(out + count, 0, (PADDED(count) - count) * sizeof *out);
}

/* Joins 16-bit fields of `bits` bits, four to a 64-bit lane. */
INLINE uint64x2_t join_fours(uint16x8_t fields, unsigned bits)
{
    const uint32x4_t pairs = vreinterpretq_u32_u16(fields);
    const uint64x2_t twos = vreinterpretq_u64_u32(
        vorrq_u32(vandq_u32(pairs, vdupq_n_u32(UINT16_MAX)),
                  vshlq_u32(vshrq_n_u32(pairs, 16), vdupq_n_s32((int32_t)bits))));
    return vorrq_u64(vandq_u64(twos, vdupq_n_u64(UINT32_MAX)),
                     vshlq_u64(vshrq_n_u64(twos, 32), vdupq_n_s64(2 * (int64_t)bits)));
}

INLINE void pack_narrow(uint8_t *packed, const uint8_t *in, size_t count, unsigned bits)
{
    for (size_t i = 0; i < count; i += 16, packed += 2 * (size_t)bits) {
        const uint16x8_t pairs = vreinterpretq_u16_u8(first_bytes(vld1q_u8(in + i), count - i));
        const uint16x8_t twos = vmlaq_n_u16(vandq_u16(pairs, vdupq_n_u16(UINT8_MAX)),
                                            vshrq_n_u16(pairs, 8), (uint16_t)(1U << bits));
        const uint64x2_t eights = join_fours(twos, 2 * bits);
        store_le64(packed, vgetq_lane_u64(eights, 0));
        store_le64(packed + bits, vgetq_lane_u64(eights, 1));
    }
}

INLINE void pack_wide(uint8_t *packed, const uint16_t *in, size_t count)
{
    for (size_t i = 0; i < count; i += 8, packed += 9) {
        const uint8x16_t bytes =
            first_bytes(vreinterpretq_u8_u16(vld1q_u16(in + i)), 2 * (count - i));
        const uint64x2_t fours = join_fours(vreinterpretq_u16_u8(bytes), 9);
        store_le64(packed, vgetq_lane_u64(fours, 0) | vgetq_lane_u64(fours, 1) << 36);
        packed[8] = (uint8_t)(vgetq_lane_u64(fours, 1) >> 28);
    }
}

#endif
