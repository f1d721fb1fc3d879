/* Element-wise powers. They come from shuffles, which take constant time. */
#ifndef CROSS_AVX2_ARITHMETIC_H
#define CROSS_AVX2_ARITHMETIC_H

#include "kernels.h"
#include "vector.h"

INLINE void f127_exponentiate(uint8_t *out, const uint8_t *e, size_t count)
{
    const __m256i powers = BOTH_HALVES_8(1, 2, 4, 8, 16, 32, 64, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    for (size_t i = 0; i < count; i += 32)
        store(out + i, _mm256_shuffle_epi8(powers, load(e + i)));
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

#endif
