/* Reduction without division, whose time depends on the operands on many CPUs. */
#ifndef CROSS_PORTABLE_REDUCE_H
#define CROSS_PORTABLE_REDUCE_H

#include "hash/compiler.h"

/* For x < 2q, where q = 2^bits - gap: x reaches q exactly when x + gap reaches 2^bits. */
INLINE uint16_t subtract_once(uint16_t x, unsigned bits, unsigned gap)
{
    return (uint16_t)((x + gap * ((uint16_t)(x + gap) >> bits)) & ((1U << bits) - 1));
}

/* For any x: 2^7 = 1, so the folds leave at most 127 + 511 = 638, then 127 + 4. */
INLINE uint8_t f127_reduce(uint16_t x)
{
    x = (uint16_t)((x & 127) + (x >> 7));
    x = (uint16_t)((x & 127) + (x >> 7));
    return (uint8_t)subtract_once(x, 7, 1);
}

/* For x < 2^22, as the sum over a column is: 2^14 = 1. */
INLINE uint8_t f127_reduce_sum(uint32_t x)
{
    return f127_reduce((uint16_t)((x & 16383) + (x >> 14)));
}

/* For x < 2^28: 2^9 = 3 and 2^18 = 9, so the folds leave at most 11,251, then 511 + 63. */
INLINE uint16_t f509_reduce(uint32_t x)
{
    const uint16_t folded = (uint16_t)((x & 511) + 3 * (x >> 9 & 511) + 9 * (x >> 18));
    return subtract_once((uint16_t)((folded & 511) + 3 * (folded >> 9)), 9, 3);
}

#endif
