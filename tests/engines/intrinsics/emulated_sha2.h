/* The SHA-2 instructions of x86 and of ARM in plain C, for Valgrind, which runs neither. The build
 * includes this before the files that use them. */
#ifndef ENGINE_TESTS_EMULATED_SHA2_H
#define ENGINE_TESTS_EMULATED_SHA2_H

#include <immintrin.h>
#include <stdint.h>

typedef uint32_t word32;
typedef uint64_t word64;
typedef word32 four __attribute__((vector_size(16)));
typedef word64 two __attribute__((vector_size(16)));

#include "../../../engines/core/sha2/rounds.h"

#define EMULATED __attribute__((noinline, unused)) static

EMULATED four emulated_two_rounds(four hgdc, four feba, four input)
{
    word32 v[8] = {feba[3], feba[2], hgdc[3], hgdc[2], feba[1], feba[0], hgdc[1], hgdc[0]};
    sha256_round(v, input[0]);
    sha256_round(v, input[1]);
    return (four){v[5], v[4], v[1], v[0]};
}

EMULATED four emulated_four_rounds(four abcd, four efgh, four input, size_t first)
{
    word32 v[8] = {abcd[0], abcd[1], abcd[2], abcd[3], efgh[0], efgh[1], efgh[2], efgh[3]};
    for (size_t i = 0; i < 4; i++)
        sha256_round(v, input[i]);
    return (four){v[first], v[first + 1], v[first + 2], v[first + 3]};
}

EMULATED four emulated_start_words(four oldest, four older)
{
    const four next = {oldest[1], oldest[2], oldest[3], older[0]};
    return oldest + SHA256_SMALL0(next);
}

EMULATED four emulated_end_words(four sum, four newest)
{
    for (size_t i = 0; i < 4; i++) {
        const word32 earlier = i < 2 ? newest[i + 2] : sum[i - 2];
        sum[i] += SHA256_SMALL1(earlier);
    }
    return sum;
}

EMULATED four emulated_add_and_end_words(four sum, four newer, four newest)
{
    return emulated_end_words(sum + (four){newer[1], newer[2], newer[3], newest[0]}, newest);
}

EMULATED two emulated_sha512h(two sum, two fg, two de)
{
    sum[1] += SHA512_BIG1(de[1]) + CHOOSE(de[1], fg[0], fg[1]);
    const word64 e = sum[1] + de[0];
    sum[0] += SHA512_BIG1(e) + CHOOSE(e, de[1], fg[0]);
    return sum;
}

EMULATED two emulated_sha512h2(two sum, two cd, two ab)
{
    sum[1] += SHA512_BIG0(ab[0]) + MAJORITY(ab[0], ab[1], cd[0]);
    sum[0] += SHA512_BIG0(sum[1]) + MAJORITY(sum[1], ab[0], ab[1]);
    return sum;
}

EMULATED two emulated_sha512su0(two oldest, two older)
{
    const two next = {oldest[1], older[0]};
    return oldest + SHA512_SMALL0(next);
}

EMULATED two emulated_sha512su1(two sum, two newest, two middle)
{
    return sum + SHA512_SMALL1(newest) + middle;
}

#define _mm_sha256rnds2_epu32(a, b, c)                                                             \
    ((__m128i)emulated_two_rounds((four)(a), (four)(b), (four)(c)))
#define _mm_sha256msg1_epu32(a, b) ((__m128i)emulated_start_words((four)(a), (four)(b)))
#define _mm_sha256msg2_epu32(a, b) ((__m128i)emulated_end_words((four)(a), (four)(b)))

#define vsha256hq_u32(a, b, c) emulated_four_rounds((four)(a), (four)(b), (four)(c), 0)
#define vsha256h2q_u32(a, b, c) emulated_four_rounds((four)(b), (four)(a), (four)(c), 4)
#define vsha256su0q_u32(a, b) emulated_start_words((four)(a), (four)(b))
#define vsha256su1q_u32(a, b, c) emulated_add_and_end_words((four)(a), (four)(b), (four)(c))
#define vsha512hq_u64(a, b, c) ((uint64x2_t)emulated_sha512h((two)(a), (two)(b), (two)(c)))
#define vsha512h2q_u64(a, b, c) ((uint64x2_t)emulated_sha512h2((two)(a), (two)(b), (two)(c)))
#define vsha512su0q_u64(a, b) ((uint64x2_t)emulated_sha512su0((two)(a), (two)(b)))
#define vsha512su1q_u64(a, b, c) ((uint64x2_t)emulated_sha512su1((two)(a), (two)(b), (two)(c)))

#endif
