/* Loads, stores, constants and the reduction that the AVX-512 kernels share. */
#ifndef CROSS_AVX512_VECTOR_H
#define CROSS_AVX512_VECTOR_H

#include <immintrin.h>

#define X86(operation) _mm512_##operation
#define WHOLE(operation) _mm512_##operation##_si512
typedef __m512i reg;

#include "../x86.h"

#define VECTOR_ALIGNMENT 64

/* The vector whose byte i is f(i). */
typedef uint8_t byte_vector __attribute__((vector_size(64)));
/* clang-format off */
#define EIGHT_FROM(f, i)                                                                           \
    (uint8_t)f(i), (uint8_t)f((i) + 1), (uint8_t)f((i) + 2), (uint8_t)f((i) + 3),                 \
        (uint8_t)f((i) + 4), (uint8_t)f((i) + 5), (uint8_t)f((i) + 6), (uint8_t)f((i) + 7)
#define EACH_BYTE(f)                                                                               \
    {EIGHT_FROM(f, 0),  EIGHT_FROM(f, 8),  EIGHT_FROM(f, 16), EIGHT_FROM(f, 24),                   \
     EIGHT_FROM(f, 32), EIGHT_FROM(f, 40), EIGHT_FROM(f, 48), EIGHT_FROM(f, 56)}
/* clang-format on */
#define BYTES(f) ((__m512i)(byte_vector)EACH_BYTE(f))

/* Where no more than 32 bytes remain, a whole register would overrun KERNEL_SLACK. */
INLINE __m512i load_remaining(const void *from, size_t bytes)
{
    return bytes > 32 ? load(from) : _mm512_zextsi256_si512(_mm256_loadu_si256(from));
}

INLINE void store_remaining(void *to, __m512i value, size_t bytes)
{
    if (bytes > 32)
        store(to, value);
    else
        _mm256_storeu_si256(to, _mm512_castsi512_si256(value));
}

/* A mask of the first `count` of 64 lanes. */
INLINE uint64_t first_lanes(size_t count)
{
    return count >= 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

/* x below 2^14 to a reduced one. With 129 = ceil(2^16 / 509), the quotient is high by at most 1,
 * and then the difference wraps. */
INLINE __m512i f509_reduce(__m512i x)
{
    const __m512i p = _mm512_set1_epi16(509);
    x = _mm512_sub_epi16(x, _mm512_mullo_epi16(_mm512_mulhi_epu16(x, _mm512_set1_epi16(129)), p));
    return _mm512_min_epu16(x, _mm512_add_epi16(x, p));
}

#endif
