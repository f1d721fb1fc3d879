/* Keccak-f[1600] on any type of word. Before including this, define the type `word`, and
 *
 *   word_broadcast(constant)    word_xor(a, b)            word_chi(a, b, c) = a ^ (~b & c)
 *   word_theta(a, b) = a ^ rotl(b, 1)                     word_rho(a, b, n) = rotl(a ^ b, n)
 *   end_of_plane(), a chance to stop the compiler from mixing the planes of a round. */
#ifndef HASH_PERMUTATION_H
#define HASH_PERMUTATION_H

#include "hash/keccak.h"
#include "round_constants.h"

/* Chi and iota on plane y. The next round's column parities are summed on the way. */
INLINE void finish_plane(word *out, word *parity, const word *b, size_t y, uint64_t constant)
{
    UNROLL
    for (size_t x = 0; x < 5; x++) {
        word result = word_chi(b[x], b[(x + 1) % 5], b[(x + 2) % 5]);
        if (x == 0 && y == 0)
            result = word_xor(result, word_broadcast(constant));
        out[5 * y + x] = result;
        parity[x] = y == 0 ? result : word_xor(parity[x], result);
    }
    end_of_plane();
}

/* Theta and rho on the word at `index`. A macro, since some rotations must be literals. */
#define RHO(index, n) word_rho(in[index], d[(index) % 5], n)

/* The start of a round, which leaves theta's effect on each column in `d`. */
INLINE void first_plane(word *out, word *d, const word *in, word *parity, uint64_t constant)
{
    UNROLL
    for (size_t x = 0; x < 5; x++)
        d[x] = word_theta(parity[(x + 4) % 5], parity[(x + 1) % 5]);

    const word b0[] = {word_xor(in[0], d[0]), RHO(6, 44), RHO(12, 43), RHO(18, 21), RHO(24, 14)};
    finish_plane(out, parity, b0, 0, constant);
}

/* One round. Pi is in the choice of the five words that make each plane. */
INLINE void keccak_round(word *out, const word *in, word *parity, uint64_t constant)
{
    word d[5];
    first_plane(out, d, in, parity, constant);
    const word b1[] = {RHO(3, 28), RHO(9, 20), RHO(10, 3), RHO(16, 45), RHO(22, 61)};
    finish_plane(out, parity, b1, 1, constant);
    const word b2[] = {RHO(1, 1), RHO(7, 6), RHO(13, 25), RHO(19, 8), RHO(20, 18)};
    finish_plane(out, parity, b2, 2, constant);
    const word b3[] = {RHO(4, 27), RHO(5, 36), RHO(11, 10), RHO(17, 15), RHO(23, 56)};
    finish_plane(out, parity, b3, 3, constant);
    const word b4[] = {RHO(2, 62), RHO(8, 55), RHO(14, 39), RHO(15, 41), RHO(21, 2)};
    finish_plane(out, parity, b4, 4, constant);
}

INLINE void sum_columns(word *parity, const word *state)
{
    UNROLL
    for (size_t x = 0; x < 5; x++)
        parity[x] = word_xor(word_xor(word_xor(state[x], state[x + 5]), state[x + 10]),
                             word_xor(state[x + 15], state[x + 20]));
}

INLINE void keccak_permute(word *state)
{
    word other[KECCAK_WORDS];
    word parity[5];
    sum_columns(parity, state);
    for (size_t round = 0; round < 24; round += 2) {
        keccak_round(other, state, parity, round_constants[round]);
        keccak_round(state, other, parity, round_constants[round + 1]);
    }
}

/* The first `words` <= 4 of the permutation, for which the last round needs only one plane. */
INLINE void keccak_digest(word *digest, const word *state, size_t words)
{
    word even[KECCAK_WORDS];
    word odd[KECCAK_WORDS];
    word parity[5];
    word d[5];
    sum_columns(parity, state);
    keccak_round(odd, state, parity, round_constants[0]);
    for (size_t round = 1; round < 23; round += 2) {
        keccak_round(even, odd, parity, round_constants[round]);
        keccak_round(odd, even, parity, round_constants[round + 1]);
    }
    first_plane(even, d, odd, parity, round_constants[23]);
    UNROLL
    for (size_t i = 0; i < 4; i++) {
        if (i < words)
            digest[i] = even[i];
    }
}

#endif
