/* Loads, stores and the reduction that the AVX2 kernels share. */
#ifndef CROSS_AVX2_VECTOR_H
#define CROSS_AVX2_VECTOR_H

#include <immintrin.h>

#define X86(operation) _mm256_##operation
#define WHOLE(operation) _mm256_##operation##_si256
typedef __m256i reg;

#include "../x86.h"

/* Shuffles work within each 128-bit half, so most constants are the same in both. */
#define BOTH_HALVES_8(...) _mm256_setr_epi8(__VA_ARGS__, __VA_ARGS__)
#define BOTH_HALVES_16(...) _mm256_setr_epi16(__VA_ARGS__, __VA_ARGS__)

INLINE __m256i load_halves(const void *low, const void *high)
{
    return _mm256_inserti128_si256(_mm256_castsi128_si256(_mm_loadu_si128(low)),
                                   _mm_loadu_si128(high), 1);
}

/* The low half goes first, so the two may overlap. */
INLINE void store_halves(void *low, void *high, __m256i value)
{
    _mm_storeu_si128(low, _mm256_castsi256_si128(value));
    _mm_storeu_si128(high, _mm256_extracti128_si256(value, 1));
}

/* Any 16-bit x to a reduced one. Taking x >> 9 as the quotient leaves at most 511 + 3 * 127. */
INLINE __m256i f509_reduce(__m256i x)
{
    const __m256i p = _mm256_set1_epi16(509);
    x = _mm256_sub_epi16(x, _mm256_mullo_epi16(_mm256_srli_epi16(x, 9), p));
    return _mm256_min_epu16(x, _mm256_sub_epi16(x, p));
}

#endif
