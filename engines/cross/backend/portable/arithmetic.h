/* Element-wise arithmetic. Loops run over whole blocks, which compilers vectorise best. */
#ifndef CROSS_PORTABLE_ARITHMETIC_H
#define CROSS_PORTABLE_ARITHMETIC_H

#include "kernels.h"
#include "reduce.h"

INLINE void subtract_narrow(uint8_t *out, const uint8_t *a, const uint8_t *b, size_t count,
                            unsigned q)
{
    for (size_t i = 0; i < PADDED(count); i++)
        out[i] = (uint8_t)subtract_once((uint16_t)(a[i] + q - b[i]), q == 7 ? 3 : 7, 1);
}

/* `factor` if that bit of e is set, and otherwise 1. */
INLINE uint16_t factor_if(uint8_t e, unsigned bit, unsigned factor)
{
    return (uint16_t)(1 + (e >> bit & 1U) * (factor - 1));
}

/* 2^e is at most 64, so it needs no reduction. */
INLINE void f127_exponentiate(uint8_t *out, const uint8_t *e, size_t count)
{
    for (size_t i = 0; i < PADDED(count); i++)
        out[i] = (uint8_t)(factor_if(e[i], 0, 2) * factor_if(e[i], 1, 4) * factor_if(e[i], 2, 16));
}

/* Three factors stay below 2^27. */
INLINE void f509_exponentiate(uint16_t *out, const uint8_t *e, size_t count)
{
    for (size_t i = 0; i < PADDED(count); i++) {
        uint32_t power = factor_if(e[i], 0, G1);
        power = f509_reduce(power * factor_if(e[i], 1, G2) * factor_if(e[i], 2, G4));
        power = f509_reduce(power * factor_if(e[i], 3, G8) * factor_if(e[i], 4, G16));
        out[i] = f509_reduce(power * factor_if(e[i], 5, G32) * factor_if(e[i], 6, G64));
    }
}

INLINE void f127_multiply(uint8_t *out, const uint8_t *a, const uint8_t *b, size_t count)
{
    for (size_t i = 0; i < PADDED(count); i++)
        out[i] = f127_reduce((uint16_t)(a[i] * b[i]));
}

INLINE void f509_multiply(uint16_t *out, const uint16_t *a, const uint16_t *b, size_t count)
{
    for (size_t i = 0; i < PADDED(count); i++)
        out[i] = f509_reduce((uint32_t)a[i] * b[i]);
}

INLINE void f127_multiply_add(uint8_t *out, const uint8_t *base, unsigned scalar, const uint8_t *a,
                              size_t count)
{
    for (size_t i = 0; i < PADDED(count); i++)
        out[i] = f127_reduce((uint16_t)(base[i] + scalar * a[i]));
}

INLINE void f509_multiply_add(uint16_t *out, const uint16_t *base, unsigned scalar,
                              const uint16_t *a, size_t count)
{
    for (size_t i = 0; i < PADDED(count); i++)
        out[i] = f509_reduce(base[i] + scalar * a[i]);
}

#endif
