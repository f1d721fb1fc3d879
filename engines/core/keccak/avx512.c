/* Eight Keccak states, one in each 64-bit lane. */
#include <immintrin.h>

#include "hash/queue.h"

typedef __m512i word;

#define VECTOR(operation) _mm512_##operation
#define word_broadcast(constant) _mm512_set1_epi64((long long)(constant))
#define word_pair(low, high) _mm512_setr4_epi64(low, high, low, high)
#define word_xor _mm512_xor_si512

/* Sixteen bytes from each of inputs 0, 2, 4 and 6. */
INLINE word load_quarters(const uint8_t *const inputs[], size_t offset)
{
#define QUARTER(i) _mm_loadu_si128((const void *)(inputs[i] + offset))
    word value = _mm512_zextsi128_si512(QUARTER(0));
    value = _mm512_inserti32x4(value, QUARTER(2), 1);
    value = _mm512_inserti32x4(value, QUARTER(4), 2);
    return _mm512_inserti32x4(value, QUARTER(6), 3);
}

INLINE void store_quarters(uint8_t *const outputs[], size_t offset, word value)
{
    _mm_storeu_si128((void *)(outputs[0] + offset), _mm512_castsi512_si128(value));
    _mm_storeu_si128((void *)(outputs[2] + offset), _mm512_extracti32x4_epi32(value, 1));
    _mm_storeu_si128((void *)(outputs[4] + offset), _mm512_extracti32x4_epi32(value, 2));
    _mm_storeu_si128((void *)(outputs[6] + offset), _mm512_extracti32x4_epi32(value, 3));
}

INLINE word gather_one(const uint8_t *const inputs[], size_t offset)
{
#define LANE(i) ((long long)load_le64(inputs[i] + offset))
    return _mm512_setr_epi64(LANE(0), LANE(1), LANE(2), LANE(3), LANE(4), LANE(5), LANE(6),
                             LANE(7));
}

INLINE void gather_two(word pair[2], const uint8_t *const inputs[], size_t offset)
{
    const word even = load_quarters(inputs, offset);
    const word odd = load_quarters(inputs + 1, offset);
    pair[0] = _mm512_unpacklo_epi64(even, odd);
    pair[1] = _mm512_unpackhi_epi64(even, odd);
}

INLINE void scatter_one(uint8_t *const outputs[], size_t offset, word value)
{
    uint64_t lanes[8];
    _mm512_storeu_si512(lanes, value);
    UNROLL
    for (size_t lane = 0; lane < 8; lane++)
        store_le64(outputs[lane] + offset, lanes[lane]);
}

INLINE void scatter_two(uint8_t *const outputs[], size_t offset, const word pair[2])
{
    store_quarters(outputs, offset, _mm512_unpacklo_epi64(pair[0], pair[1]));
    store_quarters(outputs + 1, offset, _mm512_unpackhi_epi64(pair[0], pair[1]));
}

/* For queue.h. */
#define FAST_LANES 0x55U
#define add_masked(sum, value, mask) TERNARY(sum, mask, value, A ^ (B & C))

/* Quarter i of from[j] becomes quarter j of to[i]. */
INLINE void transpose_quarters(word to[4], const word from[4])
{
    const word a = _mm512_shuffle_i64x2(from[0], from[1], 0x88);
    const word b = _mm512_shuffle_i64x2(from[2], from[3], 0x88);
    const word c = _mm512_shuffle_i64x2(from[0], from[1], 0xdd);
    const word d = _mm512_shuffle_i64x2(from[2], from[3], 0xdd);
    to[0] = _mm512_shuffle_i64x2(a, b, 0x88);
    to[1] = _mm512_shuffle_i64x2(c, d, 0x88);
    to[2] = _mm512_shuffle_i64x2(a, b, 0xdd);
    to[3] = _mm512_shuffle_i64x2(c, d, 0xdd);
}

/* As in queue.h, but eight words at a time, with whole vectors. */
INLINE void transpose(uint8_t (*blocks)[QUEUE_BLOCK_BYTES], const word *state, size_t words,
                      unsigned lanes)
{
    for (size_t first = 0; first < words; first += 8, state += 8) {
        UNROLL
        for (size_t odd = 0; odd < 2; odd++) {
            if ((lanes & FAST_LANES << odd) == 0)
                continue;
            word pairs[4], rows[4];
            UNROLL
            for (size_t i = 0; i < 4; i++)
                pairs[i] = odd ? _mm512_unpackhi_epi64(state[2 * i], state[2 * i + 1])
                               : _mm512_unpacklo_epi64(state[2 * i], state[2 * i + 1]);
            transpose_quarters(rows, pairs);
            UNROLL
            for (size_t i = 0; i < 4; i++)
                _mm512_storeu_si512(&blocks[odd + 2 * i][8 * first], rows[i]);
        }
    }
}

#include "paired_permutation.h"
#include "ternary_permutation.h"

/* The states of some of the even lanes, and zeros for the others. */
INLINE columns load_even(const word *state, unsigned lanes)
{
    columns a;
    EACH_REGISTER (tier, x)
        a.at[tier][x] = _mm512_maskz_unpacklo_epi64((__mmask8)(3 * lanes), state[low_word(tier, x)],
                                                    state[high_word(tier, x)]);
    return a;
}

/* The odd lanes get garbage. */
INLINE void store_even(word *state, const columns *a)
{
    EACH_REGISTER (tier, x) {
        const word pair = state[low_word(tier, x)] = a->at[tier][x];
        if (tier != TOP)
            state[high_word(tier, x)] = interleave(pair, pair, true);
    }
}

/* The even lanes alone, in a sixth less time. */
static NOINLINE void permute_even(word *state)
{
    columns a = load_even(state, FAST_LANES);
    permute_columns(&a);
    store_even(state, &a);
}

#define permute_lanes(state, lanes) (((lanes) & ~FAST_LANES) != 0 ? permute : permute_even)(state)

#define IN_LANES avx512
#include "lanes.h"

#include "avx512_dash.h"

const keccak_lanes cthash_lanes_avx512 = {LANES, permute_states, hash, absorb, step, dash};
