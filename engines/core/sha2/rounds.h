/* The rounds of SHA-2 (FIPS 180-4, section 6), on numbers or on lanes of them. Before including
 * this, define the types `word32` and `word64`. */
#ifndef HASH_SHA2_ROUNDS_H
#define HASH_SHA2_ROUNDS_H

#include "constants.h"
#include "hash/compiler.h"

/* Unrolled, the rounds keep their words in registers. A small device wants the space instead, and
 * a checker the time to compile. */
#if (!__STDC_HOSTED__ && !defined(CTHASH_UNROLL_ROUNDS)) || defined(__OPTIMIZE_SIZE__) ||          \
    defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || defined(CT_CHECK_MSAN) ||     \
    defined(CTHASH_KEEP_LOOPS)
#define UNROLL_ROUNDS
#else
#define UNROLL_ROUNDS UNROLL_FULLY
#endif

#define ROTATE(x, n, bits) ((x) >> (n) | (x) << ((bits) - (n)))

/* gcc finds only some of the uses of vpternlog, and would reorder the sums of a round so that each
 * waits for the slowest term. */
#if defined(__AVX512F__) && CTHASH_VECTOR_BYTES == 64 && !defined(__clang__)
#include <immintrin.h>

#include "../keccak/truth_tables.h"

#define TERNARY(x, y, z, table)                                                                    \
    ((__typeof__(x))_mm512_ternarylogic_epi32((__m512i)(x), (__m512i)(y), (__m512i)(z), table))
#define PARITY(x, y, z) TERNARY(x, y, z, PARITY_TABLE)
#define CHOOSE(x, y, z) TERNARY(x, y, z, (A & B) | (~A & C))
#define MAJORITY(x, y, z) TERNARY(x, y, z, (A & B) | (A & C) | (B & C))
#define KEEP_SUM(value) __asm__("" : "+v"(value))
#else
#define PARITY(x, y, z) ((x) ^ (y) ^ (z))
#define CHOOSE(x, y, z) ((((y) ^ (z)) & (x)) ^ (z))
/* One round's x ^ y is the next one's y ^ z. */
#define MAJORITY(x, y, z) ((((x) ^ (y)) & ((y) ^ (z))) ^ (y))
#define KEEP_SUM(value) ((void)0)
#endif

#define BIG_SIGMA(x, bits, i, j, k)                                                                \
    PARITY(ROTATE(x, i, bits), ROTATE(x, j, bits), ROTATE(x, k, bits))
#define SMALL_SIGMA(x, bits, i, j, k) PARITY(ROTATE(x, i, bits), ROTATE(x, j, bits), (x) >> (k))

#define SHA256_BIG0(x) BIG_SIGMA(x, 32, 2, 13, 22)
#define SHA256_BIG1(x) BIG_SIGMA(x, 32, 6, 11, 25)
#define SHA256_SMALL0(x) SMALL_SIGMA(x, 32, 7, 18, 3)
#define SHA256_SMALL1(x) SMALL_SIGMA(x, 32, 17, 19, 10)
#define SHA512_BIG0(x) BIG_SIGMA(x, 64, 28, 34, 39)
#define SHA512_BIG1(x) BIG_SIGMA(x, 64, 14, 18, 41)
#define SHA512_SMALL0(x) SMALL_SIGMA(x, 64, 1, 8, 7)
#define SHA512_SMALL1(x) SMALL_SIGMA(x, 64, 19, 61, 6)

/* Defines, for one function:
 *
 *   name_round(v, input)         a round on the variables a to h; `input` is K + W
 *   name_schedule(w, t)          replaces word t - 16 of the schedule by word t, and returns it
 *   name_compress(state, w)      the whole function, which overwrites the block `w` */
#define DEFINE_ROUNDS(name, NAME, word, rounds)                                                    \
    INLINE void name##_round(word v[8], word input)                                                \
    {                                                                                              \
        word early = v[7] + input;                                                                 \
        KEEP_SUM(early);                                                                           \
        early += CHOOSE(v[4], v[5], v[6]);                                                         \
        KEEP_SUM(early);                                                                           \
        word t1 = early + NAME##_BIG1(v[4]);                                                       \
        KEEP_SUM(t1);                                                                              \
        const word t2 = NAME##_BIG0(v[0]) + MAJORITY(v[0], v[1], v[2]);                            \
        v[7] = v[6], v[6] = v[5], v[5] = v[4], v[4] = v[3] + t1;                                   \
        v[3] = v[2], v[2] = v[1], v[1] = v[0], v[0] = t1 + t2;                                     \
    }                                                                                              \
                                                                                                   \
    INLINE word name##_schedule(word w[16], size_t t)                                              \
    {                                                                                              \
        return w[t % 16] +=                                                                        \
               NAME##_SMALL0(w[(t + 1) % 16]) + w[(t + 9) % 16] + NAME##_SMALL1(w[(t + 14) % 16]); \
    }                                                                                              \
                                                                                                   \
    INLINE void name##_compress(word state[8], word w[16])                                         \
    {                                                                                              \
        word v[8];                                                                                 \
        UNROLL                                                                                     \
        for (size_t i = 0; i < 8; i++)                                                             \
            v[i] = state[i];                                                                       \
        UNROLL_ROUNDS                                                                              \
        for (size_t t = 0; t < 16; t++)                                                            \
            name##_round(v, w[t] + name##_constants[t]);                                           \
        for (size_t done = 16; done < (rounds); done += 16) {                                      \
            UNROLL_ROUNDS                                                                          \
            for (size_t t = 0; t < 16; t++)                                                        \
                name##_round(v, name##_schedule(w, t) + name##_constants[done + t]);               \
        }                                                                                          \
        UNROLL                                                                                     \
        for (size_t i = 0; i < 8; i++)                                                             \
            state[i] += v[i];                                                                      \
    }

DEFINE_ROUNDS(sha256, SHA256, word32, 64)
DEFINE_ROUNDS(sha512, SHA512, word64, 80)

#endif
