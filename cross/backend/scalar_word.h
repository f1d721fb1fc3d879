/* The word operations of keccak.h, on a single state. */
#ifndef CROSS_SCALAR_WORD_H
#define CROSS_SCALAR_WORD_H

#include "compiler.h"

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

#endif
