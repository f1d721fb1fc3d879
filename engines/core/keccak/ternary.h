/* What AVX-512's two permutations share, on the type `word`, whose intrinsics VECTOR(operation)
 * names. */
#ifndef HASH_TERNARY_H
#define HASH_TERNARY_H

#include "hash/keccak.h"
#include "round_constants.h"
#include "truth_tables.h"

/* vpternlogq overwrites its first input. On Zen 5 it takes two cycles if that one was the last to
 * be computed, and otherwise three, at half the rate. */
#define TERNARY(a, b, c, table) VECTOR(ternarylogic_epi64)(a, b, c, table)
#define PARITY(a, b, c) TERNARY(a, b, c, PARITY_TABLE)

/* Word x of a plane's chi, from words x to x + 2. The one at x + `first` is the first input. */
INLINE word chi_word(const word *plane, size_t x, size_t first)
{
    const word a = plane[x], b = plane[(x + 1) % 5], c = plane[(x + 2) % 5];
    return first == 0   ? TERNARY(a, b, c, CHI_TABLE)
           : first == 1 ? TERNARY(b, c, a, C ^ (~A & B))
                        : TERNARY(c, a, b, B ^ (~C & A));
}

/* Keeps the order of the source. The compiler's own would be slower, or run out of registers. */
INLINE word here(word value)
{
#if defined(__AVX512F__) && !defined(__clang__)
    __asm__ volatile("" : "+v"(value));
#endif
    return value;
}

#endif
