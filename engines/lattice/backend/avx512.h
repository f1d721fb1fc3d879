/* AVX-512, with VBMI, VBMI2 and VNNI. A whole polynomial fits in the registers. */
#ifndef LATTICE_BACKEND_H
#define LATTICE_BACKEND_H

#include <immintrin.h>

#define BACKEND_BYTES 64
#define X86(operation) _mm512_##operation
typedef __m512i reg;

enum { LANE_LAYERS = 4 };
#define NTT_HEADER "ntt_loop.h"

#include "x86.h"

#define signs16(value) ((uint32_t)_mm512_cmplt_epi16_mask((reg)(value), _mm512_setzero_si512()))
#define signs32(value) ((uint32_t)_mm512_cmplt_epi32_mask((reg)(value), _mm512_setzero_si512()))
#define below16(a, b) ((uint32_t)_mm512_cmplt_epi16_mask((reg)(a), (reg)(b)))
#define load_wide(small) ((v32)_mm512_cvtepi16_epi32(*(const __m256i *)(small)))

INLINE v16 narrow(const v32 *wide)
{
    const u64 order = {0, 2, 4, 6, 1, 3, 5, 7};
    return APPLY(v16, permutexvar_epi64, order, APPLY(reg, packus_epi32, wide[0], wide[1]));
}

INLINE v32 high_halves(reg even, reg odd)
{
    return (v32)_mm512_mask_shuffle_epi32(odd, 0x5555, even, 0xf5);
}

INLINE reg add_pair_products(reg sum, reg a, reg b)
{
    return _mm512_dpwssd_epi32(sum, a, b);
}

INLINE reg alternate16(reg even, reg odd)
{
    return _mm512_mask_blend_epi16(0xaaaaaaaa, even, odd);
}

INLINE reg spread(const int32_t *from, unsigned step)
{
    return step == 0 ? _mm512_set1_epi32(*from) : _mm512_loadu_si512(from);
}

INLINE twiddle load_twiddle(const int32_t *values, const int32_t *quotients, unsigned step)
{
    return (twiddle){(v32)spread(values, step), (v32)spread(quotients, step),
                     spread(quotients + (step > 0), step)};
}

INLINE void permute_pair(v32 *a, v32 *b, v32 first, int32_t offset)
{
    const reg x = (reg)*a, y = (reg)*b;
    *a = (v32)_mm512_permutex2var_epi32(x, (reg)first, y);
    *b = (v32)_mm512_permutex2var_epi32(x, (reg)(first + offset), y);
}

/* A perfect shuffle. */
INLINE void interleave(v32 *a, v32 *b)
{
#define ZIPPED(i) i, 16 + (i)
    permute_pair(a, b, (v32){EIGHT(ZIPPED)}, 8);
}

INLINE void deinterleave(v32 *a, v32 *b)
{
    permute_pair(a, b, (v32){SIXTEEN(2 *)}, 1);
}

/* Entry i of the two tables' 64, for each lane. Only the low six bits count. */
#define look_up(low, high, i) ((v16)_mm512_permutex2var_epi16((reg)(low), (reg)(i), (reg)(high)))

INLINE size_t store_kept(int16_t *out, v16 value, uint32_t kept)
{
    /* Zen 4 is slow to compress into memory, and waits for the old register if told to zero it. */
    _mm512_storeu_si512(out, _mm512_mask_compress_epi16((reg)value, kept, (reg)value));
    return (size_t)__builtin_popcount(kept);
}

/* These two use the slack, since masked loads and stores are slower. */
INLINE u8 gather_blocks(const uint8_t *bytes, unsigned stride, u8 index)
{
    const u64 starts = (u64){0, 0, 1, 1, 2, 2, 3, 3} * (UINT64_MAX / 255 * stride);
    const void *from = bytes;
    const reg loaded = stride <= 4   ? _mm512_zextsi128_si512(_mm_loadu_si128(from))
                       : stride <= 8 ? _mm512_zextsi256_si512(_mm256_loadu_si256(from))
                                     : _mm512_loadu_si512(from);
    return APPLY(u8, permutexvar_epi8, index + (u8)starts, loaded);
}

INLINE void scatter_blocks(uint8_t *bytes, unsigned stride, u8 value)
{
#define EIGHT_FROM(i) (0x0706050403020100 + 0x0808080808080808 * (i))
    const u8 places = (u8)(u64){EIGHT(EIGHT_FROM)};
    const u8 index = places / (uint8_t)stride * 16 + places % (uint8_t)stride;
    const reg packed = APPLY(reg, permutexvar_epi8, index, value);
    memcpy(bytes, &packed, stride <= 4 ? 16 : stride <= 8 ? 32 : 64);
}

#endif
