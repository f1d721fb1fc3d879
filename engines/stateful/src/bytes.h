/* Numbers of any length, which both standards write as big-endian, and their bits. */
#ifndef STATEFUL_BYTES_H
#define STATEFUL_BYTES_H

#include "hash/compiler.h"

/* `length` is at most 8. */
INLINE uint64_t get_number(const uint8_t *bytes, size_t length)
{
    uint64_t number = 0;
    for (size_t i = 0; i < length; i++)
        number = number << 8 | bytes[i];
    return number;
}

INLINE void put_number(uint8_t *bytes, size_t length, uint64_t number)
{
    for (; length > 0; number >>= 8)
        bytes[--length] = (uint8_t)number;
}

/* An HSS key may be 200 levels of nodes tall, and C leaves a shift by 64 or more undefined. */
INLINE uint64_t bits_above(uint64_t number, unsigned count)
{
    return count < 64 ? number >> count : 0;
}

INLINE uint64_t bits_below(uint64_t number, unsigned count)
{
    return count < 64 ? number & ((UINT64_C(1) << count) - 1) : number;
}

#endif
