/* The permutation on two shares. Compiled once for each width.
 *
 * The linear steps act on each share alone. Chi is five steps of the form a ^= ~b & c, in place.
 * Each adds to one word's mask something that does not depend on that mask, so for any unmasked
 * state a round permutes the masks: uniform ones stay uniform, with no more randomness. */
#include "../keccak/round_constants.h"
#include "hash/masked.h"

/* HIDE keeps the compiler from merging terms, which could bring a word's two shares together. */
#if CTHASH_VECTOR_BYTES == 0
typedef uint64_t word __attribute__((may_alias));
#define HIDE(value) __asm__("" : "+r"(value))
#else
typedef lanes64 word;
#if defined(__aarch64__)
#define HIDE(value) __asm__("" : "+w"(value))
#elif CTHASH_VECTOR_BYTES < 64 || defined(__AVX512F__)
#define HIDE(value) __asm__("" : "+v"(value))
#else
#define HIDE(value) __asm__("" : "+m"(value)) /* emulated lanes, which fit no register */
#endif
#endif

/* MemorySanitizer takes all that passes through assembly as public. */
#ifdef CT_CHECK_MSAN
#undef HIDE
#define HIDE(value) ((void)0)
#endif

#if defined(__AVX512F__) && CTHASH_VECTOR_BYTES == 64 && !defined(__clang__)
#include <immintrin.h>

#include "../keccak/truth_tables.h"

#define TERNARY(x, y, z, table)                                                                    \
    ((word)_mm512_ternarylogic_epi64((__m512i)(x), (__m512i)(y), (__m512i)(z), table))
#define PARITY(x, y, z) TERNARY(x, y, z, PARITY_TABLE)
#define ADD_AND(x, y, z) TERNARY(x, y, z, A ^ (B & C))
#define ADD_AND_NOT(x, y, z) TERNARY(x, y, z, CHI_TABLE)
#else
#define PARITY(x, y, z) ((x) ^ (y) ^ (z))
#define ADD_AND(x, y, z) ((x) ^ ((y) & (z)))
#define ADD_AND_NOT(x, y, z) ((x) ^ (~(y) & (z)))
#endif

typedef struct shared {
    word share[2];
} shared;

/* For each word after pi: where it comes from, and rho's rotation of it. */
static const uint8_t sources[KECCAK_WORDS] = {0,  6,  12, 18, 24, 3,  9,  10, 16, 22, 1,  7, 13,
                                              19, 20, 4,  5,  11, 17, 23, 2,  8,  14, 15, 21};
static const uint8_t rotations[KECCAK_WORDS] = {0, 44, 43, 21, 14, 28, 20, 3,  45, 61, 1,  6, 25,
                                                8, 18, 27, 36, 10, 15, 56, 62, 55, 39, 41, 2};

INLINE word rotate_left(word value, unsigned n)
{
    if (n == 0)
        return value;
    return value << n | value >> (64 - n);
}

/* a ^ (~b & c). The mask of `a` covers each partial sum. */
INLINE shared add_product(shared a, shared b, shared c)
{
    UNROLL
    for (size_t s = 0; s < 2; s++) {
        word sum = ADD_AND_NOT(a.share[s], b.share[s], c.share[s]);
        HIDE(sum);
        sum = ADD_AND(sum, b.share[s], c.share[1 - s]);
        HIDE(sum);
        a.share[s] = sum;
    }
    return a;
}

/* In ~b & c, a `b` that has already gained ~c & d gives the same result, but `c` must be the old
 * one. No order allows that for all five words, so one product waits in the spare. */
INLINE void chi(shared b[5], word *spare)
{
    const shared waiting = add_product((shared){{*spare, *spare}}, b[4], b[0]);
    b[0] = add_product(b[0], b[1], b[2]);
    b[2] = add_product(b[2], b[3], b[4]);
    b[4] = add_product(b[4], b[0], b[1]);
    b[1] = add_product(b[1], b[2], b[3]);
    b[3].share[0] ^= waiting.share[0];
    b[3].share[1] ^= waiting.share[1];
    *spare = waiting.share[0];
}

/* The next round's column parities are summed on the way. */
INLINE void masked_round(masked_state *to, const masked_state *from, word parity[2][5], word *spare,
                         uint64_t constant)
{
    word d[2][5];
    UNROLL_FULLY
    for (size_t i = 0; i < 10; i++)
        d[i / 5][i % 5] = parity[i / 5][(i + 4) % 5] ^ rotate_left(parity[i / 5][(i + 1) % 5], 1);

    UNROLL
    for (size_t plane = 0; plane < KECCAK_WORDS; plane += 5) {
        shared b[5];
        UNROLL_FULLY
        for (size_t i = 0; i < 10; i++) {
            const size_t x = i % 5, s = i / 5, source = sources[plane + x];
            b[x].share[s] =
                rotate_left((word)from->shares[s][source] ^ d[s][source % 5], rotations[plane + x]);
        }
        chi(b, spare);
        if (plane == 0)
            b[0].share[0] ^= constant;
        UNROLL_FULLY
        for (size_t i = 0; i < 10; i++) {
            const size_t x = i % 5, s = i / 5;
            to->shares[s][plane + x] = (lanes64)b[x].share[s];
            parity[s][x] = b[x].share[s] ^ (plane == 0 ? (word){0} : parity[s][x]);
            HIDE(parity[s][x]);
        }
        COMPILER_BARRIER();
    }
}

void cthash_masked_permute(masked_state *state)
{
    masked_state other;
    masked_state *from = state, *to = &other;
    word spare = (word)state->spare;
    word parity[2][5];
    UNROLL_FULLY
    for (size_t i = 0; i < 10; i++) {
        const word *column = (const word *)state->shares[i / 5] + i % 5;
        parity[i / 5][i % 5] = column[0] ^ column[5] ^ column[10] ^ column[15] ^ column[20];
    }
    for (size_t round = 0; round < 24; round++) {
        masked_round(to, from, parity, &spare, round_constants[round]);
        masked_state *const next = from;
        from = to;
        to = next;
    }
    state->spare = (lanes64)spare;
}
