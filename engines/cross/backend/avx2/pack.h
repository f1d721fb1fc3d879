/* Packing with shuffles and multiplications: pdep and pext are very slow on Zen 1 and 2. */
#ifndef CROSS_AVX2_PACK_H
#define CROSS_AVX2_PACK_H

#include "kernels.h"
#include "vector.h"

#define AS_IS(i) (i)
#define PLUS_16(i) ((i) + 16)

/* Zeroes the bytes from `count` on. */
INLINE __m256i first_bytes(__m256i value, size_t count)
{
    if (count >= 32)
        return value;
    const __m256i positions = _mm256_setr_epi8(SIXTEEN(AS_IS), SIXTEEN(PLUS_16));
    return _mm256_and_si256(value, _mm256_cmpgt_epi8(_mm256_set1_epi8((char)count), positions));
}

/* For the element at a bit position: the shuffle that fetches its two bytes, and the factor that
 * moves it to the upper one. */
#define WINDOW(position) (short)((position) / 8 * 0x0101 + 0x0100)
#define RAISE(position) (short)(256 >> (position) % 8)

/* 32 elements, from 4 * bits bytes. */
INLINE __m256i unpack_32(const uint8_t *packed, unsigned bits)
{
#define EVEN_WINDOW(i) WINDOW(2 * bits * (i))
#define EVEN_RAISE(i) RAISE(2 * bits * (i))
#define ODD_WINDOW(i) WINDOW((2 * (i) + 1) * bits)
#define ODD_RAISE(i) RAISE((2 * (i) + 1) * bits)
    const __m256i bytes = load_halves(packed, packed + 2 * (size_t)bits);
    const __m256i even =
        _mm256_mullo_epi16(_mm256_shuffle_epi8(bytes, BOTH_HALVES_16(EIGHT(EVEN_WINDOW))),
                           BOTH_HALVES_16(EIGHT(EVEN_RAISE)));
    const __m256i odd =
        _mm256_mullo_epi16(_mm256_shuffle_epi8(bytes, BOTH_HALVES_16(EIGHT(ODD_WINDOW))),
                           BOTH_HALVES_16(EIGHT(ODD_RAISE)));
    const short mask = (short)((1 << bits) - 1);
    return _mm256_or_si256(_mm256_and_si256(_mm256_srli_epi16(even, 8), _mm256_set1_epi16(mask)),
                           _mm256_and_si256(odd, _mm256_set1_epi16((short)(mask << 8))));
}

/* 16 wide elements, from 18 bytes. Each is raised to the top of its lane, and shifted down. */
INLINE __m256i unpack_16(const uint8_t *packed)
{
#define WIDE_WINDOW(i) WINDOW(9 * (i))
#define WIDE_RAISE(i) (128 >> (i))
    const __m256i windows =
        _mm256_shuffle_epi8(load_halves(packed, packed + 9), BOTH_HALVES_16(EIGHT(WIDE_WINDOW)));
    return _mm256_srli_epi16(_mm256_mullo_epi16(windows, BOTH_HALVES_16(EIGHT(WIDE_RAISE))), 7);
}

INLINE void unpack_narrow(uint8_t *out, const uint8_t *packed, size_t count, unsigned bits)
{
    UNROLL
    for (size_t i = 0; i < count; i += 32)
        store(out + i, first_bytes(unpack_32(packed + i / 8 * bits, bits), count - i));
}

INLINE void unpack_wide(uint16_t *out, const uint8_t *packed, size_t count)
{
    UNROLL
    for (size_t i = 0; i < PADDED(count); i += 16)
        store(out + i, i < count ? first_bytes(unpack_16(packed + i / 8 * 9), 2 * (count - i))
                                 : _mm256_setzero_si256());
}

/* Joins 16-bit fields of `bits` <= 14 bits, four to a 64-bit lane. */
INLINE __m256i join_fours(__m256i fields, unsigned bits)
{
    const __m256i twos = _mm256_madd_epi16(fields, _mm256_set1_epi32(1 | 1 << (16 + bits)));
    const __m256i lower = _mm256_blend_epi32(twos, _mm256_setzero_si256(), 0xaa);
    return _mm256_or_si256(lower, _mm256_slli_epi64(_mm256_srli_epi64(twos, 32), (int)(2 * bits)));
}

INLINE void pack_narrow(uint8_t *packed, const uint8_t *in, size_t count, unsigned bits)
{
#define USED_BYTE(i) (char)((i) < (int)bits ? (i) : (i) + 8 - (int)bits)
    const __m256i weights = _mm256_set1_epi16((short)(1 | 1 << (8 + bits)));
    UNROLL
    for (size_t i = 0; i < count; i += 32, packed += 4 * (size_t)bits) {
        const __m256i twos = _mm256_maddubs_epi16(weights, first_bytes(load(in + i), count - i));
        const __m256i eights = join_fours(twos, 2 * bits);
        store_halves(packed, packed + 2 * (size_t)bits,
                     _mm256_shuffle_epi8(eights, BOTH_HALVES_8(SIXTEEN(USED_BYTE))));
    }
}

/* Four elements have 36 bits, so the second four of each half start in the middle of byte 4. */
INLINE void pack_wide(uint8_t *packed, const uint16_t *in, size_t count)
{
#define FIRST_FOUR(i) (char)((i) < 5 ? (i) : -1)
#define SECOND_FOUR(i) (char)((i) >= 4 && (i) < 9 ? (i) + 4 : -1)
    UNROLL
    for (size_t i = 0; i < count; i += 16, packed += 18) {
        const __m256i fours =
            _mm256_sllv_epi64(join_fours(first_bytes(load(in + i), 2 * (count - i)), 9),
                              _mm256_setr_epi64x(0, 4, 0, 4));
        store_halves(
            packed, packed + 9,
            _mm256_or_si256(_mm256_shuffle_epi8(fours, BOTH_HALVES_8(SIXTEEN(FIRST_FOUR))),
                            _mm256_shuffle_epi8(fours, BOTH_HALVES_8(SIXTEEN(SECOND_FOUR)))));
    }
}

#endif
