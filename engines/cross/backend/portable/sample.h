/* Rejection sampling. Every candidate is stored; a rejected one is overwritten by the next. */
#ifndef CROSS_PORTABLE_SAMPLE_H
#define CROSS_PORTABLE_SAMPLE_H

#include "hash/secrets.h"
#include "pack.h"

/* 1 to keep candidate `index`, 0 to reject it. */
INLINE size_t keep_candidate(uint32_t candidate, uint32_t q, size_t index, size_t limit)
{
    uint32_t keep = (candidate - q) >> 31 & (index < limit);
    /* Reveals which draws were discarded. Draws are independent, so the kept ones stay hidden. */
    ct_declassify(&keep, sizeof keep);
    return keep;
}

INLINE size_t sample_narrow(uint8_t *out, size_t count, unsigned bits, unsigned q,
                            const uint8_t *stream, size_t limit)
{
    size_t kept = 0;
    for (size_t first = 0; kept < count && first < limit; first += 8, stream += bits) {
        UNROLL
        for (size_t i = 0; i < 8; i++) {
            const unsigned candidate = read_element(stream, i, bits);
            out[kept] = (uint8_t)candidate;
            kept += keep_candidate(candidate, q, first + i, limit);
        }
    }
    return kept;
}

INLINE size_t sample_wide(uint16_t *out, size_t count, unsigned q, const uint8_t *stream,
                          size_t limit)
{
    size_t kept = 0;
    for (size_t first = 0; kept < count && first < limit; first += 8, stream += 9) {
        UNROLL
        for (size_t i = 0; i < 8; i++) {
            const unsigned candidate = read_element(stream, i, 9);
            out[kept] = (uint16_t)candidate;
            kept += keep_candidate(candidate, q, first + i, limit);
        }
    }
    return kept;
}

#endif
