/* Rejection sampling: unpack eight candidates, and compact them with one table look-up. */
#ifndef CROSS_NEON_SAMPLE_H
#define CROSS_NEON_SAMPLE_H

#include "engine/compact.h"
#include "hash/secrets.h"
#include "pack.h"

/* A bit for each candidate that is below q, and among the `remaining` ones of the budget. */
INLINE unsigned keep_mask(uint16x8_t candidates, unsigned q, size_t remaining)
{
    static const uint16_t weights[8] = {1, 2, 4, 8, 16, 32, 64, 128};
    const uint16x8_t below = vcltq_u16(candidates, vdupq_n_u16((uint16_t)q));
    unsigned keep = vaddvq_u16(vandq_u16(below, vld1q_u16(weights)));
    keep &= (1U << MIN(remaining, 8)) - 1;
    /* Reveals which draws were discarded. Draws are independent, so the kept ones stay hidden. */
    ct_declassify(&keep, sizeof keep);
    return keep;
}

INLINE size_t sample_narrow(uint8_t *out, size_t count, unsigned bits, unsigned q,
                            const uint8_t *stream, size_t limit)
{
    size_t kept = 0;
    for (size_t first = 0; kept < count && first < limit; first += 8, stream += bits) {
        const uint16x8_t candidates = unpack_8(stream, bits);
        const unsigned keep = keep_mask(candidates, q, limit - first);
        vst1_u8(out + kept,
                vtbl1_u8(vmovn_u16(candidates), vcreate_u8(engine_kept_positions[keep])));
        kept += (size_t)__builtin_popcount(keep);
    }
    return kept;
}

INLINE size_t sample_wide(uint16_t *out, size_t count, unsigned q, const uint8_t *stream,
                          size_t limit)
{
    size_t kept = 0;
    for (size_t first = 0; kept < count && first < limit; first += 8, stream += 9) {
        const uint16x8_t candidates = unpack_8(stream, 9);
        const unsigned keep = keep_mask(candidates, q, limit - first);
        /* Element i is bytes 2i and 2i + 1. */
        const uint16x8_t positions = vmovl_u8(vcreate_u8(engine_kept_positions[keep]));
        const uint16x8_t bytes = vmlaq_n_u16(vdupq_n_u16(0x0100), positions, 0x0202);
        vst1q_u16(out + kept, vreinterpretq_u16_u8(vqtbl1q_u8(vreinterpretq_u8_u16(candidates),
                                                              vreinterpretq_u8_u16(bytes))));
        kept += (size_t)__builtin_popcount(keep);
    }
    return kept;
}

#endif
