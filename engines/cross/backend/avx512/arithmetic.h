/* Element-wise arithmetic. Powers come from permutations of registers, which take constant time. */
#ifndef CROSS_AVX512_ARITHMETIC_H
#define CROSS_AVX512_ARITHMETIC_H

#include "kernels.h"
#include "vector.h"

INLINE void subtract_narrow(uint8_t *out, const uint8_t *a, const uint8_t *b, size_t count,
                            unsigned q)
{
    for (size_t i = 0; i < count; i += 64) {
        /* A negative difference wraps to 130 or more, and adding q wraps it back. */
        const __m512i raw = _mm512_sub_epi8(load(a + i), load(b + i));
        store(out + i, _mm512_min_epu8(raw, _mm512_add_epi8(raw, _mm512_set1_epi8((char)q))));
    }
}

INLINE void f127_exponentiate(uint8_t *out, const uint8_t *e, size_t count)
{
#define POWER_OF_TWO(i) ((1 << (i) % 8) & 127)
    for (size_t i = 0; i < count; i += 64)
        store(out + i, _mm512_shuffle_epi8(BYTES(POWER_OF_TWO), load(e + i)));
}

/* A product is at most 126^2 = 15,876. */
INLINE void f127_multiply(uint8_t *out, const uint8_t *a, const uint8_t *b, size_t count)
{
    const __m512i even_bytes = _mm512_set1_epi16(0xff);
    for (size_t i = 0; i < count; i += 64) {
        const __m512i x = load(a + i);
        const __m512i y = load(b + i);
        const __m512i even = f127_shrink(_mm512_maddubs_epi16(x, _mm512_and_si512(even_bytes, y)));
        const __m512i odd =
            f127_shrink(_mm512_maddubs_epi16(x, _mm512_andnot_si512(even_bytes, y)));
        store(out + i, f127_finish(_mm512_or_si512(even, _mm512_slli_epi16(odd, 8))));
    }
}

/* A sum is at most 126 + 126^2 = 16,002. */
INLINE void f127_multiply_add(uint8_t *out, const uint8_t *base, unsigned scalar, const uint8_t *a,
                              size_t count)
{
    const __m512i weights = _mm512_set1_epi16((short)(1 | scalar << 8));
    for (size_t i = 0; i < count; i += 64) {
        const __m512i x = load(base + i);
        const __m512i y = load(a + i);
        const __m512i low = f127_shrink(_mm512_maddubs_epi16(_mm512_unpacklo_epi8(x, y), weights));
        const __m512i high = f127_shrink(_mm512_maddubs_epi16(_mm512_unpackhi_epi8(x, y), weights));
        store(out + i, f127_finish(_mm512_packus_epi16(low, high)));
    }
}

/* a b - 509 (a b >> 9) for a, b < 512, which is at most 511 + 3 * 510 = 2,041. */
INLINE __m512i f509_multiply_lazily(__m512i a, __m512i b)
{
    const __m512i quotient = _mm512_mulhi_epu16(_mm512_slli_epi16(a, 7), b);
    return _mm512_sub_epi16(_mm512_mullo_epi16(a, b),
                            _mm512_mullo_epi16(quotient, _mm512_set1_epi16(509)));
}

/* The low bytes of all 128 powers fill two registers, and so do the high bytes. */
INLINE void f509_exponentiate(uint16_t *out, const uint8_t *e, size_t count)
{
#define LOW_FIRST(i) (F509_POWER(i) & 255)
#define LOW_SECOND(i) LOW_FIRST((i) + 64)
#define HIGH_FIRST(i) (F509_POWER(i) >> 8)
#define HIGH_SECOND(i) HIGH_FIRST((i) + 64)
    static const byte_vector powers[] = {EACH_BYTE(LOW_FIRST), EACH_BYTE(LOW_SECOND),
                                         EACH_BYTE(HIGH_FIRST), EACH_BYTE(HIGH_SECOND)};
    /* This order cancels the one that the unpacking gives. */
    const __m512i order = _mm512_setr_epi32(0, 1, 8, 9, 2, 3, 10, 11, 4, 5, 12, 13, 6, 7, 14, 15);
    for (size_t i = 0; i < count; i += 64) {
        const __m512i index = _mm512_permutexvar_epi32(order, load(e + i));
        const __m512i low = _mm512_permutex2var_epi8(load(&powers[0]), index, load(&powers[1]));
        const __m512i high = _mm512_permutex2var_epi8(load(&powers[2]), index, load(&powers[3]));
        store(out + i, _mm512_unpacklo_epi8(low, high));
        if (i + 32 < count)
            store(out + i + 32, _mm512_unpackhi_epi8(low, high));
    }
}

INLINE void f509_multiply(uint16_t *out, const uint16_t *a, const uint16_t *b, size_t count)
{
    for (size_t i = 0; i < count; i += 32)
        store(out + i, f509_reduce(f509_multiply_lazily(load(a + i), load(b + i))));
}

INLINE void f509_multiply_add(uint16_t *out, const uint16_t *base, unsigned scalar,
                              const uint16_t *a, size_t count)
{
    const __m512i factor = _mm512_set1_epi16((short)scalar);
    for (size_t i = 0; i < count; i += 32) {
        const __m512i product = f509_multiply_lazily(factor, load(a + i));
        store(out + i, f509_reduce(_mm512_add_epi16(product, load(base + i))));
    }
}

#endif
