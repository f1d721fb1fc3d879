/* One Keccak state with AVX-512's instructions. */
#include <immintrin.h>

#include "hash/keccak.h"

typedef __m128i word;

#define VECTOR(operation) _mm_##operation
#define word_pair(low, high) _mm_set_epi64x((long long)(high), (long long)(low))
#define word_broadcast(constant) _mm_set1_epi64x((long long)(constant))
#define word_xor _mm_xor_si128

#include "paired_permutation.h"

INLINE void add_words(columns *a, const uint8_t *bytes, size_t count)
{
#define WORD(i) ((i) < count ? load_le64(bytes + 8 * (i)) : 0)
    EACH_REGISTER (tier, x)
        a->at[tier][x] =
            word_xor(a->at[tier][x], word_pair(WORD(low_word(tier, x)), WORD(high_word(tier, x))));
}

INLINE void store_state(uint64_t *state, const columns *a)
{
    EACH_REGISTER (tier, x) {
        const word pair = a->at[tier][x];
        _mm_storeu_si64(&state[low_word(tier, x)], pair);
        if (tier != TOP)
            _mm_storeu_si64(&state[high_word(tier, x)], interleave(pair, pair, true));
    }
}

void cthash_permute_avx512vl(uint64_t state[KECCAK_WORDS])
{
    columns a = {0};
    add_words(&a, (const uint8_t *)state, KECCAK_WORDS);
    permute_columns(&a);
    store_state(state, &a);
}

/* The state stays in the registers from one block to the next. */
void cthash_absorb_avx512vl(uint64_t state[KECCAK_WORDS], size_t rate, const uint8_t *input,
                            size_t blocks)
{
    columns a = {0};
    add_words(&a, (const uint8_t *)state, KECCAK_WORDS);
    for (; blocks > 0; blocks--, input += 8 * rate) {
        keccak_prefetch(input, 8 * rate);
        permute_columns(&a);
        /* Constant sizes spare the two SHAKEs a test for each word. */
        if (rate == SHAKE128_RATE / 8)
            add_words(&a, input, SHAKE128_RATE / 8);
        else if (rate == SHAKE256_RATE / 8)
            add_words(&a, input, SHAKE256_RATE / 8);
        else
            add_words(&a, input, rate);
    }
    store_state(state, &a);
}
