/* Element-wise powers. They come from permutations of registers, which take constant time. */
#ifndef CROSS_AVX512_ARITHMETIC_H
#define CROSS_AVX512_ARITHMETIC_H

#include "kernels.h"
#include "vector.h"

INLINE void f127_exponentiate(uint8_t *out, const uint8_t *e, size_t count)
{
#define POWER_OF_TWO(i) ((1 << (i) % 8) & 127)
    for (size_t i = 0; i < count; i += 64)
        store(out + i, _mm512_shuffle_epi8(BYTES(POWER_OF_TWO), load(e + i)));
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

#endif
