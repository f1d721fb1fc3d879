/* The moves of lanes.h, for four lanes in a 256-bit register. */
#ifndef HASH_YMM_MOVES_H
#define HASH_YMM_MOVES_H

#include <immintrin.h>

#include "hash/compiler.h"

typedef __m256i word;

INLINE word load_halves(const void *low, const void *high)
{
    return _mm256_inserti128_si256(_mm256_castsi128_si256(_mm_loadu_si128(low)),
                                   _mm_loadu_si128(high), 1);
}

INLINE void store_halves(void *low, void *high, word value)
{
    _mm_storeu_si128(low, _mm256_castsi256_si128(value));
    _mm_storeu_si128(high, _mm256_extracti128_si256(value, 1));
}

INLINE word gather_one(const uint8_t *const inputs[], size_t offset)
{
    return _mm256_setr_epi64x(
        (long long)load_le64(inputs[0] + offset), (long long)load_le64(inputs[1] + offset),
        (long long)load_le64(inputs[2] + offset), (long long)load_le64(inputs[3] + offset));
}

INLINE void gather_two(word pair[2], const uint8_t *const inputs[], size_t offset)
{
    const word even = load_halves(inputs[0] + offset, inputs[2] + offset);
    const word odd = load_halves(inputs[1] + offset, inputs[3] + offset);
    pair[0] = _mm256_unpacklo_epi64(even, odd);
    pair[1] = _mm256_unpackhi_epi64(even, odd);
}

INLINE void scatter_one(uint8_t *const outputs[], size_t offset, word value)
{
    uint64_t lanes[4];
    memcpy(lanes, &value, sizeof lanes);
    UNROLL
    for (size_t lane = 0; lane < 4; lane++)
        store_le64(outputs[lane] + offset, lanes[lane]);
}

INLINE void scatter_two(uint8_t *const outputs[], size_t offset, const word pair[2])
{
    store_halves(outputs[0] + offset, outputs[2] + offset, _mm256_unpacklo_epi64(pair[0], pair[1]));
    store_halves(outputs[1] + offset, outputs[3] + offset, _mm256_unpackhi_epi64(pair[0], pair[1]));
}

#endif
