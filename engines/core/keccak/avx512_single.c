/* One Keccak state with AVX-512's instructions, two words to a register.
 *
 * Each column has three registers: rows 1 and 2, rows 3 and 4, and row 0 in both halves. Theta, rho
 * and chi then work on two rows at once, and pi only interleaves registers. */
#include <immintrin.h>

#include "hash/keccak.h"
#include "round_constants.h"
#include "truth_tables.h"

#define PARITY(a, b, c) _mm_ternarylogic_epi64(a, b, c, PARITY_TABLE)
#define CHI(a, b, c) _mm_ternarylogic_epi64(a, b, c, CHI_TABLE)

typedef struct columns {
    __m128i top[5], middle[5], bottom[5];
} columns;

/* Rho's rotations, in the order of the state's words. */
static const uint64_t rotations[KECCAK_WORDS] = {0,  1,  62, 28, 27, 36, 44, 6,  55, 20, 3,  10, 43,
                                                 25, 39, 41, 45, 15, 21, 8,  18, 2,  61, 56, 14};

INLINE __m128i pair(uint64_t low, uint64_t high)
{
    return _mm_set_epi64x((long long)high, (long long)low);
}

INLINE __m128i rho(__m128i words, size_t low, size_t high)
{
    return _mm_rolv_epi64(words, pair(rotations[low], rotations[high]));
}

INLINE __m128i interleave(__m128i a, __m128i b, bool high)
{
    return high ? _mm_unpackhi_epi64(a, b) : _mm_unpacklo_epi64(a, b);
}

INLINE __m128i here(__m128i value)
{
    COMPUTE_HERE(value);
    return value;
}

/* Theta, and rho on the rows 1 to 4. */
INLINE void theta(columns *a, bool few_ternaries)
{
    __m128i parity[5], rotated[5], effect[5];
    UNROLL
    for (size_t x = 0; x < 5; x++) {
        const __m128i halves = _mm_xor_si128(a->middle[x], a->bottom[x]);
        parity[x] = here(PARITY(_mm_shuffle_epi32(halves, 0x4e), halves, a->top[x]));
    }
    UNROLL
    for (size_t x = 0; x < 5; x++)
        rotated[(x + 4) % 5] = here(_mm_rol_epi64(parity[x], 1));
#define APPLY(rows, by_xor)                                                                        \
    ((by_xor) ? _mm_xor_si128((rows)[x], effect[x])                                                \
              : PARITY((rows)[x], parity[(x + 4) % 5], rotated[x]))
    UNROLL
    for (size_t x = 0; x < 5; x++) {
        effect[x] = _mm_xor_si128(parity[(x + 4) % 5], rotated[x]);
        if (few_ternaries)
            COMPUTE_HERE(effect[x]);
    }
    UNROLL
    for (size_t x = 0; x < 5; x++)
        a->middle[x] = here(rho(APPLY(a->middle, false), x + 5, x + 10));
    UNROLL
    for (size_t x = 0; x < 5; x++) {
        a->bottom[x] = here(rho(APPLY(a->bottom, few_ternaries), x + 15, x + 20));
        a->top[x] = here(APPLY(a->top, few_ternaries));
    }
}

/* Row y becomes column y. Its words at x = y, y + 3, y + 1, y + 4 and y + 2 go to rows 0 to 4. */
INLINE void pi(columns *b, const columns *a)
{
    UNROLL
    for (size_t y = 1; y < 5; y++) {
        const __m128i *row = y < 3 ? a->middle : a->bottom;
        const bool high = y % 2 == 0;
        b->middle[y] = here(interleave(row[(y + 3) % 5], row[(y + 1) % 5], high));
        b->bottom[y] = here(interleave(row[(y + 4) % 5], row[(y + 2) % 5], high));
        b->top[y] = interleave(row[y], row[y], high);
        if (y == 2) {
            b->top[0] = a->top[0];
            b->middle[0] = here(rho(_mm_unpacklo_epi64(a->top[3], a->top[1]), 3, 1));
            b->bottom[0] = here(rho(_mm_unpacklo_epi64(a->top[4], a->top[2]), 4, 2));
        }
    }
}

INLINE __m128i chi(const __m128i *b, size_t x)
{
    return here(CHI(b[x], b[(x + 1) % 5], b[(x + 2) % 5]));
}

INLINE void run_rounds(columns *a, bool few_ternaries)
{
    for (size_t round = 0; round < 24; round++) {
        columns b;
        theta(a, few_ternaries);
        pi(&b, a);
        UNROLL
        for (size_t x = 0; x < 5; x++) {
            a->middle[x] = chi(b.middle, x);
            a->bottom[x] = chi(b.bottom, x);
        }
        UNROLL
        for (size_t x = 0; x < 5; x++)
            a->top[x] = chi(b.top, x);
        a->top[0] = _mm_xor_si128(a->top[0], _mm_set1_epi64x((long long)round_constants[round]));
    }
}

INLINE void permute(columns *a)
{
    if (FEW_TERNARIES)
        run_rounds(a, true);
    else
        run_rounds(a, false);
}

INLINE void add_words(columns *a, const uint8_t *bytes, size_t count)
{
#define WORD(i) ((i) < count ? load_le64(bytes + 8 * (i)) : 0)
    UNROLL
    for (size_t x = 0; x < 5; x++) {
        a->top[x] = _mm_xor_si128(a->top[x], _mm_set1_epi64x((long long)WORD(x)));
        a->middle[x] = _mm_xor_si128(a->middle[x], pair(WORD(x + 5), WORD(x + 10)));
        a->bottom[x] = _mm_xor_si128(a->bottom[x], pair(WORD(x + 15), WORD(x + 20)));
    }
}

INLINE void store_state(uint64_t *state, const columns *a)
{
    UNROLL
    for (size_t x = 0; x < 5; x++) {
        _mm_storeu_si64(&state[x], a->top[x]);
        _mm_storeu_si64(&state[x + 5], a->middle[x]);
        _mm_storeu_si64(&state[x + 10], interleave(a->middle[x], a->middle[x], true));
        _mm_storeu_si64(&state[x + 15], a->bottom[x]);
        _mm_storeu_si64(&state[x + 20], interleave(a->bottom[x], a->bottom[x], true));
    }
}

void cthash_permute_avx512vl(uint64_t state[KECCAK_WORDS])
{
    columns a = {0};
    add_words(&a, (const uint8_t *)state, KECCAK_WORDS);
    permute(&a);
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
        permute(&a);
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
