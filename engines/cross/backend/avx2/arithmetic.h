/* Element-wise arithmetic. Powers come from shuffles, which take constant time. */
#ifndef CROSS_AVX2_ARITHMETIC_H
#define CROSS_AVX2_ARITHMETIC_H

#include "kernels.h"
#include "vector.h"

INLINE void subtract_narrow(uint8_t *out, const uint8_t *a, const uint8_t *b, size_t count,
                            unsigned q)
{
    for (size_t i = 0; i < count; i += 32) {
        /* A negative difference wraps to 130 or more, and adding q wraps it back. */
        const __m256i raw = _mm256_sub_epi8(load(a + i), load(b + i));
        store(out + i, _mm256_min_epu8(raw, _mm256_add_epi8(raw, _mm256_set1_epi8((char)q))));
    }
}

INLINE void f127_exponentiate(uint8_t *out, const uint8_t *e, size_t count)
{
    const __m256i powers = BOTH_HALVES_8(1, 2, 4, 8, 16, 32, 64, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    for (size_t i = 0; i < count; i += 32)
        store(out + i, _mm256_shuffle_epi8(powers, load(e + i)));
}

/* A product is at most 126^2 = 15,876. */
INLINE void f127_multiply(uint8_t *out, const uint8_t *a, const uint8_t *b, size_t count)
{
    const __m256i even_bytes = _mm256_set1_epi16(0xff);
    for (size_t i = 0; i < count; i += 32) {
        const __m256i x = load(a + i);
        const __m256i y = load(b + i);
        const __m256i even = f127_shrink(_mm256_maddubs_epi16(x, _mm256_and_si256(even_bytes, y)));
        const __m256i odd =
            f127_shrink(_mm256_maddubs_epi16(x, _mm256_andnot_si256(even_bytes, y)));
        store(out + i, f127_finish(_mm256_or_si256(even, _mm256_slli_epi16(odd, 8))));
    }
}

/* A sum is at most 126 + 126^2 = 16,002. */
INLINE void f127_multiply_add(uint8_t *out, const uint8_t *base, unsigned scalar, const uint8_t *a,
                              size_t count)
{
    const __m256i weights = _mm256_set1_epi16((short)(1 | scalar << 8));
    for (size_t i = 0; i < count; i += 32) {
        const __m256i x = load(base + i);
        const __m256i y = load(a + i);
        const __m256i low = f127_shrink(_mm256_maddubs_epi16(_mm256_unpacklo_epi8(x, y), weights));
        const __m256i high = f127_shrink(_mm256_maddubs_epi16(_mm256_unpackhi_epi8(x, y), weights));
        store(out + i, f127_finish(_mm256_packus_epi16(low, high)));
    }
}

/* a b - 509 (a b >> 9) for a, b < 512, which is at most 511 + 3 * 510 = 2,041. */
INLINE __m256i f509_multiply_lazily(__m256i a, __m256i b)
{
    const __m256i quotient = _mm256_mulhi_epu16(_mm256_slli_epi16(a, 7), b);
    return _mm256_sub_epi16(_mm256_mullo_epi16(a, b),
                            _mm256_mullo_epi16(quotient, _mm256_set1_epi16(509)));
}

#define FINE_LOW_BYTE(i) (char)(F509_POWER(i) & 255)
#define FINE_HIGH_BYTE(i) (char)(F509_POWER(i) >> 8)
#define COARSE_LOW_BYTE(i) FINE_LOW_BYTE(16 * (i))
#define COARSE_HIGH_BYTE(i) FINE_HIGH_BYTE(16 * (i))
#define LOOK_UP(table, index) _mm256_shuffle_epi8(BOTH_HALVES_8(SIXTEEN(table)), index)

/* g^e = g^(e mod 16) g^(16 floor(e / 16)), with each factor's two bytes looked up apart. */
INLINE void f509_exponentiate(uint16_t *out, const uint8_t *e, size_t count)
{
    const __m256i nibble = _mm256_set1_epi8(15);
    for (size_t i = 0; i < count; i += 32) {
        /* This order of the quarters cancels the one that the unpacking gives. */
        const __m256i exponents = _mm256_permute4x64_epi64(load(e + i), 0xd8);
        const __m256i fine = _mm256_and_si256(exponents, nibble);
        const __m256i coarse = _mm256_and_si256(_mm256_srli_epi16(exponents, 4), nibble);
        const __m256i a[] = {LOOK_UP(FINE_LOW_BYTE, fine), LOOK_UP(FINE_HIGH_BYTE, fine)};
        const __m256i b[] = {LOOK_UP(COARSE_LOW_BYTE, coarse), LOOK_UP(COARSE_HIGH_BYTE, coarse)};
        store(out + i, f509_reduce(f509_multiply_lazily(_mm256_unpacklo_epi8(a[0], a[1]),
                                                        _mm256_unpacklo_epi8(b[0], b[1]))));
        if (i + 16 < count)
            store(out + i + 16,
                  f509_reduce(f509_multiply_lazily(_mm256_unpackhi_epi8(a[0], a[1]),
                                                   _mm256_unpackhi_epi8(b[0], b[1]))));
    }
}

INLINE void f509_multiply(uint16_t *out, const uint16_t *a, const uint16_t *b, size_t count)
{
    for (size_t i = 0; i < count; i += 16)
        store(out + i, f509_reduce(f509_multiply_lazily(load(a + i), load(b + i))));
}

INLINE void f509_multiply_add(uint16_t *out, const uint16_t *base, unsigned scalar,
                              const uint16_t *a, size_t count)
{
    const __m256i factor = _mm256_set1_epi16((short)scalar);
    for (size_t i = 0; i < count; i += 16) {
        const __m256i product = f509_multiply_lazily(factor, load(a + i));
        store(out + i, f509_reduce(_mm256_add_epi16(product, load(base + i))));
    }
}

#endif
