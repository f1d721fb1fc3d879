/* A register holds one coefficient of all 16 polynomials. The first two layers split the transform
 * into four quarters, and each quarter is then finished within the registers. */
#include "swifft_transform.h"

#include <immintrin.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")

enum { QUARTER = SWIFFT_DEGREE / 4 };

/* Each number is there twice, because only a broadcast of 32 bits is a plain load. */
#define TWICE(number) ((uint16_t)(number)*0x10001U)
#define TWIDDLE(value) {TWICE(value), TWICE((value)*32768 / SWIFFT_MODULUS)},
static const struct twiddle {
    uint32_t value, ratio;
} twiddles[SWIFFT_DEGREE] = {EACH_TWIDDLE(TWIDDLE)};

INLINE __m256i times_unreduced(__m256i x, const struct twiddle *factor)
{
    return _mm256_mullo_epi16(x, _mm256_set1_epi32((int)factor->value));
}

/* Congruent to x * factor, and at most 129 + |x| / 127 in size. */
INLINE __m256i times(__m256i x, const struct twiddle *factor)
{
    const __m256i quotient = _mm256_mulhrs_epi16(x, _mm256_set1_epi32((int)factor->ratio));
    return _mm256_sub_epi16(times_unreduced(x, factor),
                            _mm256_mullo_epi16(quotient, _mm256_set1_epi16(SWIFFT_MODULUS)));
}

INLINE void butterfly(__m256i *low, __m256i *high, __m256i product)
{
    *high = _mm256_sub_epi16(*low, product);
    *low = _mm256_add_epi16(*low, product);
}

INLINE void layer(__m256i *z, unsigned count, unsigned half, const struct twiddle *factors)
{
    UNROLLED
    for (unsigned pair = 0; pair < count / 2; pair++) {
        const unsigned k = pair + pair / half * half;
        butterfly(&z[k], &z[k + half], times(z[k + half], &factors[pair / half]));
    }
}

/* Inputs are at most 133 in size, so the third layer needs no reduction: it gives at most
 * 133 * 129 = 17,157, and each later one adds at most 270. */
INLINE void finish_quarter(__m256i *products, const uint8_t *key, const __m256i *z,
                           unsigned quarter)
{
    __m256i v[QUARTER];

    UNROLLED
    for (unsigned k = 0; k < QUARTER / 2; k++) {
        v[k] = z[k];
        butterfly(&v[k], &v[k + QUARTER / 2],
                  times_unreduced(z[k + QUARTER / 2], &twiddles[4 + quarter]));
    }
    layer(v, QUARTER, 4, &twiddles[8 + 2 * quarter]);
    layer(v, QUARTER, 2, &twiddles[16 + 4 * quarter]);
    layer(v, QUARTER, 1, &twiddles[32 + 8 * quarter]);
    UNROLLED
    for (unsigned k = 0; k < QUARTER; k++) {
        const size_t j = (size_t)point_at(QUARTER * quarter) + point_at(k);
        const __m128i multipliers = _mm_loadu_si128((const void *)(key + SWIFFT_POLYNOMIALS * j));
        products[j] = _mm256_madd_epi16(v[k], _mm256_cvtepu8_epi16(multipliers));
    }
}

/* In each half of the result, the sums of that half of four registers. */
INLINE __m256i sum_halves(const __m256i *p)
{
    const __m256i first =
        _mm256_add_epi32(_mm256_unpacklo_epi32(p[0], p[1]), _mm256_unpackhi_epi32(p[0], p[1]));
    const __m256i second =
        _mm256_add_epi32(_mm256_unpacklo_epi32(p[2], p[3]), _mm256_unpackhi_epi32(p[2], p[3]));
    return _mm256_add_epi32(_mm256_unpacklo_epi64(first, second),
                            _mm256_unpackhi_epi64(first, second));
}

/* The sums of eight registers. 2^16 is 1 and 2^8 is -1, which takes a biased sum from below 2^28 to
 * between -272 and 255. */
INLINE __m256i sum_eight(const __m256i *p)
{
    const __m256i first = sum_halves(p);
    const __m256i second = sum_halves(p + 4);
    __m256i x = _mm256_add_epi32(_mm256_blend_epi32(first, second, 0xf0),
                                 _mm256_permute2x128_si256(first, second, 0x21));

    x = _mm256_add_epi32(x, _mm256_set1_epi32(SUM_BIAS));
    x = _mm256_add_epi32(_mm256_and_si256(x, _mm256_set1_epi32(0xffff)), _mm256_srli_epi32(x, 16));
    return _mm256_sub_epi32(_mm256_and_si256(x, _mm256_set1_epi32(0xff)), _mm256_srli_epi32(x, 8));
}

INLINE __m256i raise_negatives(__m256i x)
{
    return _mm256_add_epi16(
        x, _mm256_and_si256(_mm256_srai_epi16(x, 15), _mm256_set1_epi16(SWIFFT_MODULUS)));
}

/* Undoes the interleaving of halves by a packing instruction. */
INLINE __m256i in_order(__m256i packed)
{
    return _mm256_permute4x64_epi64(packed, 0xd8);
}

INLINE __m256i sum_sixteen(const __m256i *p)
{
    const __m256i sums = in_order(_mm256_packs_epi32(sum_eight(p), sum_eight(p + 8)));
    return raise_negatives(raise_negatives(sums));
}

/* `z` has been through two layers. */
static void finish(uint8_t *output, const uint8_t *key, const __m256i z[SWIFFT_DEGREE])
{
    const __m256i low_byte = _mm256_set1_epi16(0xff);
    __m256i products[SWIFFT_DEGREE];

    _Pragma("GCC unroll 1") /* or gcc turns each multiplication into many shifts */
        for (unsigned quarter = 0; quarter < 4; quarter++)
            finish_quarter(products, key, &z[QUARTER * (size_t)quarter], quarter);
    for (size_t j = 0; j < SWIFFT_DEGREE; j += 32) {
        const __m256i first = sum_sixteen(products + j);
        const __m256i second = sum_sixteen(products + j + 16);
        const __m256i bytes = _mm256_packus_epi16(_mm256_and_si256(first, low_byte),
                                                  _mm256_and_si256(second, low_byte));
        const __m256i signs =
            _mm256_packs_epi16(_mm256_slli_epi16(first, 7), _mm256_slli_epi16(second, 7));
        const int32_t ninth_bits = _mm256_movemask_epi8(in_order(signs));

        _mm256_storeu_si256((void *)(output + j), in_order(bytes));
        memcpy(output + SWIFFT_DEGREE + j / 8, &ninth_bits, sizeof ninth_bits);
    }
}

/* Lane i of words[w] gets bits 16w to 16w + 15 of polynomial i. */
INLINE void transpose(__m256i words[4], const uint8_t *bits)
{
    __m256i early[2];
    __m256i late[2];

    for (size_t group = 0; group < 2; group++) {
        const __m128i *pairs = (const void *)(bits + 32 * group);
        const __m256i first = _mm256_loadu2_m128i(pairs + 4, pairs);
        const __m256i second = _mm256_loadu2_m128i(pairs + 5, pairs + 1);
        const __m256i even = _mm256_unpacklo_epi16(first, second);
        const __m256i odd = _mm256_unpackhi_epi16(first, second);
        early[group] = _mm256_unpacklo_epi16(even, odd);
        late[group] = _mm256_unpackhi_epi16(even, odd);
    }
    words[0] = _mm256_unpacklo_epi64(early[0], early[1]);
    words[1] = _mm256_unpackhi_epi64(early[0], early[1]);
    words[2] = _mm256_unpacklo_epi64(late[0], late[1]);
    words[3] = _mm256_unpackhi_epi64(late[0], late[1]);
}

/* Two layers give b0 + r b1 + r^2 b2 + r^3 b3 for r = 4, -4, 64 and -64. With 64^2 = -16 and
 * 64^3 = 4 these are shifts, and at most 85 in size. */
static void binary(uint8_t *output, const uint8_t *key, const uint8_t *bits)
{
    __m256i words[4];
    __m256i z[SWIFFT_DEGREE];

    transpose(words, bits);
    for (unsigned k = 0; k < QUARTER; k++) {
        __m256i b[4];
        UNROLLED
        for (unsigned w = 0; w < 4; w++) {
            b[w] = _mm256_and_si256(words[w], _mm256_set1_epi16(1));
            words[w] = _mm256_srli_epi16(words[w], 1);
        }
        z[k] = b[0];
        butterfly(&z[k], &z[k + 2 * QUARTER], _mm256_slli_epi16(b[2], 4));
        butterfly(&z[k], &z[k + QUARTER],
                  _mm256_add_epi16(_mm256_slli_epi16(b[1], 2), _mm256_slli_epi16(b[3], 6)));
        butterfly(&z[k + 2 * QUARTER], &z[k + 3 * QUARTER],
                  _mm256_add_epi16(_mm256_slli_epi16(b[1], 6), _mm256_slli_epi16(b[3], 2)));
    }
    finish(output, key, z);
}

static void general(uint8_t *output, const uint8_t *key, const uint16_t *entries)
{
    __m256i z[SWIFFT_DEGREE];

    for (unsigned k = 0; k < SWIFFT_DEGREE; k++) {
        uint16_t column[SWIFFT_POLYNOMIALS];
        for (unsigned i = 0; i < SWIFFT_POLYNOMIALS; i++)
            column[i] = entries[SWIFFT_DEGREE * i + k];
        z[k] = _mm256_loadu_si256((const void *)column);
    }
    layer(z, SWIFFT_DEGREE, 2 * QUARTER, &twiddles[1]);
    layer(z, SWIFFT_DEGREE, QUARTER, &twiddles[2]);
    for (unsigned k = 0; k < SWIFFT_DEGREE; k++)
        z[k] = times(z[k], &twiddles[0]); /* by 1: from at most 520 in size to at most 133 */
    finish(output, key, z);
}

const struct swifft swifft_avx2 = {"avx2", binary, general};
