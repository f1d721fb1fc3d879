/* Keccak-f[1600] with AVX-512, on one state in each 128 bits of `word`. A round is 77 operations.
 * Before including this, define word_pair(low, high), which repeats two words along a vector.
 *
 * Each column has three registers: row 0 in both halves, rows 1 and 2, and rows 3 and 4. Theta, rho
 * and chi then work on two rows at once, and pi only interleaves registers. */
#ifndef HASH_PAIRED_PERMUTATION_H
#define HASH_PAIRED_PERMUTATION_H

#include "ternary.h"

enum { TOP, MID, LOW, TIERS };

typedef struct columns {
    word at[TIERS][5];
} columns;

/* Where the low and the high half of a register are among the state's words. */
INLINE size_t low_word(size_t tier, size_t x)
{
    return tier == TOP ? x : 10 * tier - 5 + x;
}

INLINE size_t high_word(size_t tier, size_t x)
{
    return 10 * tier + x;
}

INLINE word interleave(word a, word b, bool high)
{
    return high ? VECTOR(unpackhi_epi64)(a, b) : VECTOR(unpacklo_epi64)(a, b);
}

INLINE word rho_pair(word words, size_t low, size_t high)
{
    static const uint64_t by[KECCAK_WORDS] = {0,  1,  62, 28, 27, 36, 44, 6,  55, 20, 3,  10, 43,
                                              25, 39, 41, 45, 15, 21, 8,  18, 2,  61, 56, 14};
    return VECTOR(rolv_epi64)(words, word_pair(by[low], by[high]));
}

/* Row y becomes column y. Its words at x = y, y + 3, y + 1, y + 4 and y + 2 go to rows 0 to 4. */
INLINE word pi_pair(const columns *from, size_t tier, size_t y)
{
    const word *row = from->at[(y + 1) / 2];
    return interleave(row[(y + (tier == TOP ? 0 : tier + 2)) % 5], row[(y + tier) % 5],
                      y > 0 && y % 2 == 0);
}

/* The steps of a round. The first four find a column's parity, and that rotated by one bit. Row 0
 * is in pairs only after pi, so its rho comes then. */
#define FOLD(x) folded[x] = here(word_xor(a->at[MID][x], a->at[LOW][x]))
#define SWAP(x) swapped[x] = here(VECTOR(shuffle_epi32)(folded[x], 0x4e))
#define SUM(x) parity[x] = here(PARITY(swapped[x], folded[x], a->at[TOP][x]))
#define TURN(x) turned[x] = here(VECTOR(rol_epi64)(parity[x], 1))
#define THETA(tier, x)                                                                             \
    t.at[tier][x] = here(PARITY(turned[((x) + 1) % 5], a->at[tier][x], parity[((x) + 4) % 5]))
#define RHO(tier, x)                                                                               \
    t.at[tier][x] = here(rho_pair(t.at[tier][x], low_word(tier, x), high_word(tier, x)))
#define PI(tier, y) b.at[tier][y] = here(pi_pair(&t, tier, y))
#define RHO_0(tier) b.at[tier][0] = here(rho_pair(b.at[tier][0], (tier) + 2, tier))
#define KEEP_0 b.at[TOP][0] = t.at[TOP][0]
#define CHI(tier, x, first) a->at[tier][x] = here(chi_word(b.at[tier], x, first))
#define IOTA a->at[TOP][0] = here(word_xor(a->at[TOP][0], word_broadcast(constant)))

/* Any order that computes each value before its use is right. This one came from annealing, with
 * each candidate timed on Zen 5: it takes 26 cycles, where one kind of step after another takes 30.
 */
INLINE void paired_round(columns *a, uint64_t constant)
{
    word folded[5], swapped[5], parity[5], turned[5];
    columns t, b;
    /* clang-format off */
    FOLD(3); FOLD(1); SWAP(3); SWAP(1); FOLD(4); SUM(3); SUM(1); TURN(3); THETA(MID, 2); SWAP(4);
    SUM(4); TURN(1); TURN(4); THETA(LOW, 0); THETA(LOW, 2); FOLD(0); FOLD(2); SWAP(0); RHO(LOW, 0);
    THETA(MID, 0); SWAP(2); SUM(0); SUM(2); TURN(2); THETA(MID, 3); TURN(0); RHO(LOW, 2);
    THETA(MID, 4); RHO(MID, 2); RHO(MID, 4); THETA(MID, 1); THETA(LOW, 4); RHO(LOW, 4); RHO(MID, 3);
    RHO(MID, 1); THETA(LOW, 3); RHO(LOW, 3); RHO(MID, 0); THETA(TOP, 1); THETA(TOP, 2);
    THETA(TOP, 3); THETA(LOW, 1); RHO(LOW, 1); THETA(TOP, 4); PI(LOW, 0); PI(LOW, 3); THETA(TOP, 0);
    KEEP_0; PI(LOW, 1); PI(MID, 0); PI(MID, 1); PI(MID, 2); RHO_0(MID); PI(LOW, 4); RHO_0(LOW);
    PI(LOW, 2); PI(MID, 4); CHI(LOW, 0, 0); PI(MID, 3); CHI(MID, 0, 0); CHI(MID, 3, 0); PI(TOP, 2);
    PI(TOP, 1); CHI(LOW, 2, 2); PI(TOP, 3); PI(TOP, 4); CHI(TOP, 0, 2); CHI(MID, 2, 1);
    CHI(LOW, 3, 2); CHI(TOP, 1, 2); IOTA; CHI(MID, 4, 1); CHI(LOW, 1, 0); CHI(TOP, 2, 2);
    CHI(MID, 1, 2); CHI(TOP, 3, 2); CHI(LOW, 4, 0); CHI(TOP, 4, 2);
    /* clang-format on */
}

INLINE void permute_columns(columns *a)
{
    KEEP_LOOP
    for (size_t round = 0; round < 24; round++)
        paired_round(a, round_constants[round]);
}

#define EACH_REGISTER(tier, x)                                                                     \
    UNROLL for (size_t tier = TOP; (tier) < TIERS; (tier)++)                                       \
        UNROLL for (size_t x = 0; (x) < 5; (x)++)

#endif
