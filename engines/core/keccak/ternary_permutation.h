/* Keccak-f[1600] with AVX-512, on the type `word`, whose intrinsics VECTOR(operation) names.
 *
 * A round is 95 operations, and the state stays in the 32 registers. Applying theta with vpternlogq
 * too would make it 90, but runs slower on Zen 4. */
#ifndef HASH_TERNARY_PERMUTATION_H
#define HASH_TERNARY_PERMUTATION_H

#include "hash/keccak.h"
#include "round_constants.h"
#include "truth_tables.h"

#define PARITY(a, b, c) VECTOR(ternarylogic_epi64)(a, b, c, PARITY_TABLE)
#define CHI(a, b, c) VECTOR(ternarylogic_epi64)(a, b, c, CHI_TABLE)
#define ROTATE VECTOR(rol_epi64)

/* gcc would move each result to its first use, and run out of registers. */
#if defined(__AVX512F__) && !defined(__clang__)
#define COMPUTE_HERE(value) __asm__ volatile("" : "+v"(value))
#else
#define COMPUTE_HERE(value) ((void)0)
#endif

INLINE void chi(word *plane, const word *b)
{
    UNROLL
    for (size_t x = 0; x < 5; x++) {
        word result = CHI(b[x], b[(x + 1) % 5], b[(x + 2) % 5]);
        COMPUTE_HERE(result);
        plane[x] = result;
    }
}

/* Theta and rho on the word at `index`. */
#define RHO(index, n) ROTATE(word_xor(in[index], d[(index) % 5]), n)

/* The start of a round, which leaves theta's effect on each column in `d`. */
INLINE void first_plane(word *out, word *d, const word *in, uint64_t constant)
{
    word parity[5];
    UNROLL
    for (size_t x = 0; x < 5; x++)
        parity[x] = PARITY(PARITY(in[x], in[x + 5], in[x + 10]), in[x + 15], in[x + 20]);
    UNROLL
    for (size_t x = 0; x < 5; x++) {
        word effect = word_xor(parity[(x + 4) % 5], ROTATE(parity[(x + 1) % 5], 1));
        COMPUTE_HERE(effect);
        d[x] = effect;
    }

    const word b0[] = {word_xor(in[0], d[0]), RHO(6, 44), RHO(12, 43), RHO(18, 21), RHO(24, 14)};
    chi(out, b0);
    out[0] = word_xor(out[0], word_broadcast(constant));
}

/* Pi is in the choice of the five words that make each plane. */
INLINE void keccak_round(word *out, const word *in, uint64_t constant)
{
    word d[5];
    first_plane(out, d, in, constant);
    const word b1[] = {RHO(3, 28), RHO(9, 20), RHO(10, 3), RHO(16, 45), RHO(22, 61)};
    chi(out + 5, b1);
    const word b2[] = {RHO(1, 1), RHO(7, 6), RHO(13, 25), RHO(19, 8), RHO(20, 18)};
    chi(out + 10, b2);
    const word b3[] = {RHO(4, 27), RHO(5, 36), RHO(11, 10), RHO(17, 15), RHO(23, 56)};
    chi(out + 15, b3);
    const word b4[] = {RHO(2, 62), RHO(8, 55), RHO(14, 39), RHO(15, 41), RHO(21, 2)};
    chi(out + 20, b4);
}

INLINE void keccak_permute(word *state)
{
    word a[KECCAK_WORDS];
    UNROLL_FULLY
    for (size_t i = 0; i < KECCAK_WORDS; i++)
        a[i] = state[i];
    for (size_t round = 0; round < 24; round += 2) {
        word other[KECCAK_WORDS];
        keccak_round(other, a, round_constants[round]);
        keccak_round(a, other, round_constants[round + 1]);
    }
    UNROLL_FULLY
    for (size_t i = 0; i < KECCAK_WORDS; i++)
        state[i] = a[i];
}

/* The first `words` <= 4 of the permutation, for which the last round needs only one plane. */
INLINE void keccak_digest(word *digest, const word *state, size_t words)
{
    word even[KECCAK_WORDS];
    word odd[KECCAK_WORDS];
    word d[5];
    keccak_round(odd, state, round_constants[0]);
    for (size_t round = 1; round < 23; round += 2) {
        keccak_round(even, odd, round_constants[round]);
        keccak_round(odd, even, round_constants[round + 1]);
    }
    first_plane(even, d, odd, round_constants[23]);
    UNROLL
    for (size_t i = 0; i < 4; i++) {
        if (i < words)
            digest[i] = even[i];
    }
}

#endif
