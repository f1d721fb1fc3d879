/* Packing, a register at a time: multiplications join neighbours, and vpermb closes the gaps. */
#ifndef CROSS_AVX512_PACK_H
#define CROSS_AVX512_PACK_H

#include "kernels.h"
#include "vector.h"

/* Zeroes the bytes from `count` on. */
INLINE __m512i first_bytes(__m512i value, size_t count)
{
    return count >= 64 ? value : _mm512_maskz_mov_epi8(first_lanes(count), value);
}

/* 64 elements, of the `count` that remain. Each 64-bit lane gets the bytes of eight. */
INLINE __m512i unpack_64(const uint8_t *packed, size_t count, unsigned bits)
{
#define GROUP_BYTE(i) ((i) / 8 * bits + (i) % 8)
#define BIT_IN_GROUP(i) ((i) % 8 * bits)
    const __m512i bytes = load_remaining(packed, bits == 3 ? 24 : CEIL_DIV(count * bits, 8));
    const __m512i groups = _mm512_permutexvar_epi8(BYTES(GROUP_BYTE), bytes);
    return _mm512_and_si512(_mm512_multishift_epi64_epi8(BYTES(BIT_IN_GROUP), groups),
                            _mm512_set1_epi8((char)((1 << bits) - 1)));
}

/* 32 wide elements, of the `count` that remain. Each lane gets the two bytes that hold one. */
INLINE __m512i unpack_32(const uint8_t *packed, size_t count)
{
#define WINDOW_BYTE(i) ((i) / 2 * 9 / 8 + (i) % 2)
#define WINDOW_SHIFT(i) ((i) % 2 ? 0 : (i) / 2 % 8)
    const __m512i bytes = load_remaining(packed, CEIL_DIV(count * 9, 8));
    const __m512i windows = _mm512_permutexvar_epi8(BYTES(WINDOW_BYTE), bytes);
    return _mm512_and_si512(_mm512_srlv_epi16(windows, BYTES(WINDOW_SHIFT)),
                            _mm512_set1_epi16(511));
}

INLINE void unpack_narrow(uint8_t *out, const uint8_t *packed, size_t count, unsigned bits)
{
    UNROLL
    for (size_t i = 0; i < count; i += 64)
        store(out + i, first_bytes(unpack_64(packed + i / 8 * bits, count - i, bits), count - i));
}

INLINE void unpack_wide(uint16_t *out, const uint8_t *packed, size_t count)
{
    UNROLL
    for (size_t i = 0; i < count; i += 32)
        store(out + i, first_bytes(unpack_32(packed + i / 8 * 9, count - i), 2 * (count - i)));
}

/* Joins 16-bit fields of `bits` <= 14 bits, four to a 64-bit lane. */
INLINE __m512i join_fours(__m512i fields, unsigned bits)
{
    const __m512i twos = _mm512_madd_epi16(fields, _mm512_set1_epi32(1 | 1 << (16 + bits)));
    const __m512i lower = _mm512_set1_epi64((1LL << 2 * bits) - 1);
    return _mm512_or_si512(_mm512_and_si512(lower, twos),
                           _mm512_andnot_si512(lower, _mm512_srli_epi64(twos, 32 - 2 * bits)));
}

INLINE void pack_narrow(uint8_t *packed, const uint8_t *in, size_t count, unsigned bits)
{
#define USED_BYTE(i) ((i) / bits * 8 + (i) % bits)
    const __m512i weights = _mm512_set1_epi16((short)(1 | 1 << (8 + bits)));
    UNROLL
    for (size_t i = 0; i < count; i += 64, packed += 8 * (size_t)bits) {
        const size_t used = MIN(64, count - i);
        const __m512i elements = first_bytes(load_remaining(in + i, used), used);
        const __m512i eights = join_fours(_mm512_maddubs_epi16(weights, elements), 2 * bits);
        store_remaining(packed, _mm512_permutexvar_epi8(BYTES(USED_BYTE), eights),
                        CEIL_DIV(used * bits, 8));
    }
}

/* Four elements have 36 bits, so the second four of each eight start in the middle of byte 4.
 * Byte 7 is zero. */
INLINE void pack_wide(uint8_t *packed, const uint16_t *in, size_t count)
{
#define FIRST_FOUR(i) ((i) % 9 < 5 ? (i) / 9 * 16 + (i) % 9 : 7)
#define SECOND_FOUR(i) ((i) % 9 >= 4 ? (i) / 9 * 16 + (i) % 9 + 4 : 7)
    UNROLL
    for (size_t i = 0; i < count; i += 32, packed += 36) {
        const size_t used = MIN(32, count - i);
        const __m512i fours = _mm512_sllv_epi64(join_fours(first_bytes(load(in + i), 2 * used), 9),
                                                _mm512_setr_epi64(0, 4, 0, 4, 0, 4, 0, 4));
        store_remaining(packed,
                        _mm512_or_si512(_mm512_permutexvar_epi8(BYTES(FIRST_FOUR), fours),
                                        _mm512_permutexvar_epi8(BYTES(SECOND_FOUR), fours)),
                        CEIL_DIV(used * 9, 8));
    }
}

#endif
