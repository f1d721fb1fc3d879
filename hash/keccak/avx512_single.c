/* One Keccak state with AVX-512's instructions: it fits the 32 vector registers, a word in each. */
#include <immintrin.h>

#include "hash/compiler.h"

typedef __m128i word;

#define VECTOR(operation) _mm_##operation
#define word_broadcast(constant) _mm_set1_epi64x((long long)(constant))
#define word_xor _mm_xor_si128

#include "ternary_permutation.h"

INLINE void load_state(word *words, const uint64_t *state)
{
    UNROLL_FULLY
    for (size_t i = 0; i < KECCAK_WORDS; i++)
        words[i] = _mm_loadl_epi64((const void *)&state[i]);
}

INLINE void store_state(uint64_t *state, const word *words)
{
    UNROLL_FULLY
    for (size_t i = 0; i < KECCAK_WORDS; i++)
        _mm_storel_epi64((void *)&state[i], words[i]);
}

void cthash_permute_avx512vl(uint64_t state[KECCAK_WORDS])
{
    word words[KECCAK_WORDS];
    load_state(words, state);
    keccak_permute(words);
    store_state(state, words);
}

/* The state stays in the registers from one block to the next. */
void cthash_absorb_avx512vl(uint64_t state[KECCAK_WORDS], size_t rate, const uint8_t *input,
                            size_t blocks)
{
    word words[KECCAK_WORDS];
    load_state(words, state);
    for (; blocks > 0; blocks--, input += 8 * rate) {
        keccak_permute(words);
        UNROLL_FULLY
        for (size_t i = 0; i < SHAKE128_RATE / 8; i++) {
            if (i < rate)
                words[i] = word_xor(words[i], word_broadcast(load_le64(input + 8 * i)));
        }
    }
    store_state(state, words);
}
