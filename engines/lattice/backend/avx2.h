/* AVX2. */
#ifndef LATTICE_BACKEND_H
#define LATTICE_BACKEND_H

#include <immintrin.h>

#include "engine/compact.h"

#define BACKEND_BYTES 32
#define X86(operation) _mm256_##operation
typedef __m256i reg;

enum { LANE_LAYERS = 3, MERGED_LAYERS = 3 };

#include "x86.h"

#define signs32(value) ((uint32_t)_mm256_movemask_ps((__m256)(value)))
#define load_wide(small) ((v32)_mm256_cvtepi16_epi32(*(const __m128i *)(small)))

INLINE uint32_t signs16(v16 value)
{
    return (uint32_t)_mm_movemask_epi8(_mm_packs_epi16(_mm256_castsi256_si128((reg)value),
                                                       _mm256_extracti128_si256((reg)value, 1)));
}

INLINE v16 narrow(const v32 *wide)
{
    return (v16)_mm256_permute4x64_epi64(APPLY(reg, packus_epi32, wide[0], wide[1]), 0xd8);
}

INLINE v32 high_halves(reg even, reg odd)
{
    return (v32)_mm256_blend_epi32(odd_lanes((v32)even), odd, 0xaa);
}

INLINE reg add_pair_products(reg sum, reg a, reg b)
{
    return _mm256_add_epi32(sum, _mm256_madd_epi16(a, b));
}

INLINE reg alternate16(reg even, reg odd)
{
    return _mm256_blend_epi16(even, odd, 0xaa);
}

INLINE v32 spread(const int32_t *from, unsigned step, int32_t odd)
{
    if (step == 0)
        return (v32)_mm256_set1_epi32(*from);
    const v32 order = step == 1 ? (v32){0, 0, 0, 0, 1, 1, 1, 1} : (v32){0, 1, 0, 1, 2, 3, 2, 3};
    return step == 3 ? (v32)_mm256_loadu_si256((const void *)(from + odd))
                     : APPLY(v32, permutevar8x32_epi32, _mm256_loadu_si256((const void *)from),
                             order + odd);
}

INLINE twiddle load_twiddle(const int32_t *values, const int32_t *quotients, unsigned step)
{
    return (twiddle){spread(values, step, 0), spread(quotients, step, 0),
                     (reg)spread(quotients, step, step > 1)};
}

INLINE void exchange_halves(v32 *a, v32 *b)
{
    const reg x = (reg)*a, y = (reg)*b;
    *a = (v32)_mm256_permute2x128_si256(x, y, 0x20);
    *b = (v32)_mm256_permute2x128_si256(x, y, 0x31);
}

/* Only the first step and the last cross the halves, which is slow. */
INLINE void interleave(v32 *a, v32 *b, unsigned step)
{
    if (step > 1) {
        const v32 low = APPLY(v32, unpacklo_epi32, *a, *b);
        *b = APPLY(v32, unpackhi_epi32, *a, *b);
        *a = low;
    }
    if (step == 1 || step > LANE_LAYERS)
        exchange_halves(a, b);
}

INLINE void deinterleave(v32 *a, v32 *b, unsigned step)
{
    if (step == 1 || step > LANE_LAYERS)
        exchange_halves(a, b);
    if (step > 1) {
        const v32 even = (v32)_mm256_shuffle_ps((__m256)*a, (__m256)*b, 0x88);
        *b = (v32)_mm256_shuffle_ps((__m256)*a, (__m256)*b, 0xdd);
        *a = even;
    }
}

INLINE reg load_halves(const void *low, const void *high)
{
    return _mm256_inserti128_si256(_mm256_castsi128_si256(_mm_loadu_si128(low)),
                                   _mm_loadu_si128(high), 1);
}

INLINE u8 gather_blocks(const uint8_t *bytes, unsigned stride, u8 index)
{
    return shuffle_blocks((u8)load_halves(bytes, bytes + stride), index);
}

INLINE void scatter_blocks(uint8_t *bytes, unsigned stride, u8 value)
{
    _mm_storeu_si128((void *)bytes, _mm256_castsi256_si128((reg)value));
    _mm_storeu_si128((void *)(bytes + stride), _mm256_extracti128_si256((reg)value, 1));
}

INLINE size_t store_kept(int16_t *out, v16 value, uint32_t kept)
{
    const __m128i lanes = _mm_set_epi64x((long long)engine_kept_positions[kept >> 8],
                                         (long long)engine_kept_positions[kept & 255]);
    const u16 index = (u16)_mm256_cvtepu8_epi16(lanes) * (u16)all16(0x0202) + 0x0100;
    scatter_blocks((uint8_t *)out, 2 * (unsigned)__builtin_popcount(kept & 255),
                   shuffle_blocks((u8)value, (u8)index));
    return (size_t)__builtin_popcount(kept);
}

#endif
