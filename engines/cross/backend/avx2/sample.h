/* Rejection sampling: unpack a vector of candidates, and compact each eight with one shuffle. */
#ifndef CROSS_AVX2_SAMPLE_H
#define CROSS_AVX2_SAMPLE_H

#include "engine/compact.h"
#include "hash/secrets.h"
#include "pack.h"

/* A bit for each byte of `below`, of which only the first `remaining` are within the budget. */
INLINE uint32_t keep_mask(__m256i below, size_t remaining)
{
    uint32_t keep = _bzhi_u32((uint32_t)_mm256_movemask_epi8(below), (unsigned)MIN(remaining, 32));
    /* Reveals which draws were discarded. Draws are independent, so the kept ones stay hidden. */
    ct_declassify(&keep, sizeof keep);
    return keep;
}

INLINE __m128i kept_positions(uint32_t keep)
{
    return _mm_loadu_si64(&engine_kept_positions[keep & 255]);
}

INLINE size_t append_narrow(uint8_t *out, __m128i candidates, uint32_t keep)
{
    _mm_storeu_si64(out, _mm_shuffle_epi8(candidates, kept_positions(keep)));
    return (size_t)_mm_popcnt_u32(keep & 255);
}

INLINE size_t append_wide(uint16_t *out, __m128i candidates, uint32_t keep)
{
    /* Element i is bytes 2i and 2i + 1. */
    const __m128i doubled = _mm_add_epi8(kept_positions(keep), kept_positions(keep));
    const __m128i bytes = _mm_or_si128(_mm_unpacklo_epi8(doubled, doubled), _mm_set1_epi16(0x100));
    _mm_storeu_si128((__m128i *)out, _mm_shuffle_epi8(candidates, bytes));
    return (size_t)_mm_popcnt_u32(keep & 255);
}

INLINE size_t sample_narrow(uint8_t *out, size_t count, unsigned bits, unsigned q,
                            const uint8_t *stream, size_t limit)
{
    size_t kept = 0;
    for (size_t first = 0; kept < count && first < limit; first += 32) {
        const __m256i candidates = unpack_32(stream + first / 8 * bits, bits);
        const uint32_t keep =
            keep_mask(_mm256_cmpgt_epi8(_mm256_set1_epi8((char)q), candidates), limit - first);
        const __m128i low = _mm256_castsi256_si128(candidates);
        const __m128i high = _mm256_extracti128_si256(candidates, 1);
        kept += append_narrow(out + kept, low, keep);
        kept += append_narrow(out + kept, _mm_srli_si128(low, 8), keep >> 8);
        kept += append_narrow(out + kept, high, keep >> 16);
        kept += append_narrow(out + kept, _mm_srli_si128(high, 8), keep >> 24);
    }
    return kept;
}

INLINE size_t sample_wide(uint16_t *out, size_t count, unsigned q, const uint8_t *stream,
                          size_t limit)
{
    size_t kept = 0;
    for (size_t first = 0; kept < count && first < limit; first += 16) {
        const __m256i candidates = unpack_16(stream + first / 8 * 9);
        const __m256i below = _mm256_cmpgt_epi16(_mm256_set1_epi16((short)q), candidates);
        const __m128i bytes =
            _mm_packs_epi16(_mm256_castsi256_si128(below), _mm256_extracti128_si256(below, 1));
        const uint32_t keep = keep_mask(_mm256_zextsi128_si256(bytes), limit - first);
        kept += append_wide(out + kept, _mm256_castsi256_si128(candidates), keep);
        kept += append_wide(out + kept, _mm256_extracti128_si256(candidates, 1), keep >> 8);
    }
    return kept;
}

#endif
