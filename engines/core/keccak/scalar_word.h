/* What lanes.h needs, on a single state. */
#ifndef HASH_SCALAR_WORD_H
#define HASH_SCALAR_WORD_H

#include "hash/compiler.h"

typedef uint64_t word;

#define word_broadcast(constant) (constant)
#define word_xor(a, b) ((a) ^ (b))
#define word_chi(a, b, c) ((a) ^ (~(b) & (c)))
#define word_theta(a, b) ((a) ^ rotate_left(b, 1))
#define word_rho(a, b, n) rotate_left((a) ^ (b), n)
#define end_of_plane() ((void)0)

INLINE word rotate_left(word value, unsigned n)
{
    return value << n | value >> (64 - n);
}

INLINE word gather_one(const uint8_t *const inputs[], size_t offset)
{
    return load_le64(inputs[0] + offset);
}

INLINE void gather_two(word pair[2], const uint8_t *const inputs[], size_t offset)
{
    pair[0] = gather_one(inputs, offset);
    pair[1] = gather_one(inputs, offset + 8);
}

INLINE void scatter_one(uint8_t *const outputs[], size_t offset, word value)
{
    store_le64(outputs[0] + offset, value);
}

INLINE void scatter_two(uint8_t *const outputs[], size_t offset, const word pair[2])
{
    scatter_one(outputs, offset, pair[0]);
    scatter_one(outputs, offset + 8, pair[1]);
}

#endif
