/* Rejection sampling: unpack a register of candidates, and compress it.
 *
 * Compressing straight to memory, or with zeroing, is slow on Zen 4 and 5. */
#ifndef CROSS_AVX512_SAMPLE_H
#define CROSS_AVX512_SAMPLE_H

#include "hash/secrets.h"
#include "pack.h"

/* Of the candidates that are `below` q, only the first `remaining` are within the budget. */
INLINE uint64_t keep_mask(uint64_t below, size_t remaining)
{
    uint64_t keep = below & first_lanes(remaining);
    /* Reveals which draws were discarded. Draws are independent, so the kept ones stay hidden. */
    ct_declassify(&keep, sizeof keep);
    return keep;
}

INLINE size_t sample_narrow(uint8_t *out, size_t count, unsigned bits, unsigned q,
                            const uint8_t *stream, size_t limit)
{
    size_t kept = 0;
    for (size_t first = 0; kept < count && first < limit; first += 64) {
        const __m512i candidates = unpack_64(stream + first / 8 * bits, limit - first, bits);
        const uint64_t keep =
            keep_mask(_mm512_cmplt_epi8_mask(candidates, _mm512_set1_epi8((char)q)), limit - first);
        const __m512i compact = _mm512_mask_compress_epi8(candidates, keep, candidates);
        /* kept <= first, so the early stores have room. */
        if (first + 64 <= count + KERNEL_SLACK)
            store(out + kept, compact);
        else
            _mm512_mask_storeu_epi8(out + kept, first_lanes(count - kept), compact);
        kept += (size_t)_mm_popcnt_u64(keep);
    }
    return kept;
}

INLINE size_t sample_wide(uint16_t *out, size_t count, unsigned q, const uint8_t *stream,
                          size_t limit)
{
    size_t kept = 0;
    for (size_t first = 0; kept < count && first < limit; first += 32) {
        const __m512i candidates = unpack_32(stream + first / 8 * 9, limit - first);
        const uint32_t keep = (uint32_t)keep_mask(
            _mm512_cmplt_epi16_mask(candidates, _mm512_set1_epi16((short)q)), limit - first);
        store(out + kept, _mm512_mask_compress_epi16(candidates, keep, candidates));
        kept += (size_t)_mm_popcnt_u32(keep);
    }
    return kept;
}

#endif
