/* One Keccak state with AVX-512's instructions: it fits the 32 vector registers, a word in each. */
#include <immintrin.h>

#include "hash/compiler.h"

typedef __m128i word;

#define VECTOR(operation) _mm_##operation
#define word_broadcast(constant) _mm_set1_epi64x((long long)(constant))
#define word_xor _mm_xor_si128

#include "ternary_permutation.h"

void cthash_permute_avx512vl(uint64_t state[KECCAK_WORDS])
{
    word words[KECCAK_WORDS];
    UNROLL_FULLY
    for (size_t i = 0; i < KECCAK_WORDS; i++)
        words[i] = _mm_loadl_epi64((const void *)&state[i]);
    keccak_permute(words);
    UNROLL_FULLY
    for (size_t i = 0; i < KECCAK_WORDS; i++)
        _mm_storel_epi64((void *)&state[i], words[i]);
}
