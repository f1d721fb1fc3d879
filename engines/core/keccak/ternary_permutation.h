/* Keccak-f[1600] with AVX-512, on the type `word`, whose intrinsics VECTOR(operation) names.
 *
 * A round is 95 operations, or 100 with FEW_TERNARIES. Applying theta with vpternlogq too would
 * save five, but runs slower on Zen 4 and 5. */
#ifndef HASH_TERNARY_PERMUTATION_H
#define HASH_TERNARY_PERMUTATION_H

#include "ternary.h"

/* Zen 5 gains from xor where vpternlogq would wait, and Intel runs the two alike. An emulation of
 * the instructions takes Intel's way, which tests that too. */
#if defined(__AVX512F__)
#define FEW_TERNARIES __builtin_cpu_is("amd")
#else
#define FEW_TERNARIES 0
#endif

/* Theta and rho on the five words that pi brings to one plane. A macro, since a rotation must be a
 * literal. */
#define GATHER(b, i0, n0, i1, n1, i2, n2, i3, n3, i4, n4)                                          \
    do {                                                                                           \
        apply_theta(b, a, d, (const size_t[]){i0, i1, i2, i3, i4});                                \
        if ((n0) != 0)                                                                             \
            (b)[0] = here(VECTOR(rol_epi64)((b)[0], n0));                                          \
        (b)[1] = here(VECTOR(rol_epi64)((b)[1], n1));                                              \
        (b)[2] = here(VECTOR(rol_epi64)((b)[2], n2));                                              \
        (b)[3] = here(VECTOR(rol_epi64)((b)[3], n3));                                              \
        (b)[4] = here(VECTOR(rol_epi64)((b)[4], n4));                                              \
    } while (0)

INLINE void apply_theta(word *b, const word *a, const word *d, const size_t *indexes)
{
    UNROLL
    for (size_t x = 0; x < 5; x++)
        b[x] = here(word_xor(a[indexes[x]], d[indexes[x] % 5]));
}

INLINE void chi(word *plane, const word *b)
{
    UNROLL
    for (size_t x = 0; x < 5; x++)
        plane[x] = here(chi_word(b, x, 0));
}

/* Theta's effect on each column. */
INLINE void find_effects(word *d, const word *a, bool few_ternaries)
{
    word parity[5];
    UNROLL
    for (size_t x = 0; x < 5; x++)
        parity[x] =
            here(few_ternaries ? word_xor(a[x], a[x + 5]) : PARITY(a[x], a[x + 5], a[x + 10]));
    UNROLL
    for (size_t x = 0; few_ternaries && x < 5; x++)
        parity[x] = here(word_xor(parity[x], a[x + 10]));
    UNROLL
    for (size_t x = 0; x < 5; x++)
        parity[x] = here(PARITY(parity[x], a[x + 15], a[x + 20]));
    /* In this order, parities die early, and free their registers. */
    UNROLL
    for (size_t x = 1; x < 11; x += 2)
        d[x % 5] = here(word_xor(parity[(x + 4) % 5], VECTOR(rol_epi64)(parity[(x + 1) % 5], 1)));
}

/* Each plane's chi follows the next plane's rotations, which hides their latency. With
 * `first_plane_only`, the others are left as they were. */
INLINE void keccak_round(word *a, uint64_t constant, bool few_ternaries, bool first_plane_only)
{
    word d[5], b[KECCAK_WORDS], out[KECCAK_WORDS];
    find_effects(d, a, few_ternaries);
    GATHER(b, 0, 0, 6, 44, 12, 43, 18, 21, 24, 14);
    if (!first_plane_only)
        GATHER(b + 5, 3, 28, 9, 20, 10, 3, 16, 45, 22, 61);
    chi(out, b);
    out[0] = here(word_xor(out[0], word_broadcast(constant)));
    if (!first_plane_only) {
        GATHER(b + 10, 1, 1, 7, 6, 13, 25, 19, 8, 20, 18);
        chi(out + 5, b + 5);
        GATHER(b + 15, 4, 27, 5, 36, 11, 10, 17, 15, 23, 56);
        chi(out + 10, b + 10);
        GATHER(b + 20, 2, 62, 8, 55, 14, 39, 15, 41, 21, 2);
        chi(out + 15, b + 15);
        chi(out + 20, b + 20);
    }
    UNROLL_FULLY
    for (size_t i = 0; i < KECCAK_WORDS; i++)
        a[i] = i < 5 || !first_plane_only ? out[i] : a[i];
}

/* Writes the first `words` of the permutation. Unless `whole`, they are at most four. */
INLINE void run_rounds(word *out, const word *state, size_t words, bool few_ternaries, bool whole)
{
    word a[KECCAK_WORDS];
    UNROLL_FULLY
    for (size_t i = 0; i < KECCAK_WORDS; i++)
        a[i] = state[i];
    KEEP_LOOP
    for (size_t round = 0; round < 23U + whole; round++)
        keccak_round(a, round_constants[round], few_ternaries, false);
    if (!whole)
        keccak_round(a, round_constants[23], few_ternaries, true);
    UNROLL_FULLY
    for (size_t i = 0; i < KECCAK_WORDS; i++) {
        if (whole || (i < 4 && i < words))
            out[i] = a[i];
    }
}

INLINE void keccak_permute(word *state)
{
    if (FEW_TERNARIES)
        run_rounds(state, state, KECCAK_WORDS, true, true);
    else
        run_rounds(state, state, KECCAK_WORDS, false, true);
}

/* The first `words` <= 4 of the permutation. */
INLINE void keccak_digest(word *digest, const word *state, size_t words)
{
    if (FEW_TERNARIES)
        run_rounds(digest, state, words, true, false);
    else
        run_rounds(digest, state, words, false, false);
}

#endif
