/* AVX-512 in terms of AVX2, which Valgrind can run. The build includes this before each file.
 *
 * SIMDe supplies most instructions. Written out here are those that version 0.7.4 lacks, that it
 * emulates with a branch on the data, or that take most of its time. These branch on a mask at
 * most. */
#ifndef ENGINE_TESTS_SIMDE_AVX512_H
#define ENGINE_TESTS_SIMDE_AVX512_H

#define SIMDE_ENABLE_NATIVE_ALIASES
#include <immintrin.h>
#include <simde/x86/avx512.h>
#include <stdbool.h>

typedef union emulated {
    simde__m512i whole;
    __m256i half[2];
    __m128i quarter[4];
    uint32_t words[16];
    uint8_t bytes[64];
} emulated;

static inline simde__m512i emulated_compress(simde__m512i rest, uint64_t keep, simde__m512i from,
                                             size_t width)
{
    const emulated in = {from};
    emulated out = {rest};
    for (size_t i = 0, kept = 0; i < 64; i++) {
        if (keep >> i / width & 1)
            out.bytes[kept++] = in.bytes[i];
    }
    return out.whole;
}

static inline void emulated_mask_store(uint8_t *to, uint64_t mask, simde__m512i value)
{
    const emulated in = {value};
    for (size_t i = 0; i < 64; i++) {
        if (mask >> i & 1)
            to[i] = in.bytes[i];
    }
}

static inline simde__m512i emulated_mask_load(uint64_t mask, const uint8_t *from)
{
    emulated out = {0};
    for (size_t i = 0; i < 64; i++) {
        if (mask >> i / 8 & 1)
            out.bytes[i] = from[i];
    }
    return out.whole;
}

#define BY_HALVES(name)                                                                            \
    static inline simde__m512i emulated_##name(simde__m512i a, simde__m512i b)                     \
    {                                                                                              \
        const emulated x = {a}, y = {b};                                                           \
        return (emulated){                                                                         \
            .half = {_mm256_##name(x.half[0], y.half[0]), _mm256_##name(x.half[1], y.half[1])}}    \
            .whole;                                                                                \
    }
BY_HALVES(mulhi_epu16)
BY_HALVES(mulhi_epi16)
BY_HALVES(mulhrs_epi16)
BY_HALVES(mul_epi32)

static inline simde__m512i emulated_shuffle_quarters(simde__m512i a, simde__m512i b, int order)
{
    const emulated x = {a}, y = {b};
    return (emulated){.quarter = {x.quarter[order & 3], x.quarter[order >> 2 & 3],
                                  y.quarter[order >> 4 & 3], y.quarter[order >> 6]}}
        .whole;
}

static inline simde__m512i emulated_shuffle_words(simde__m512i rest, unsigned mask,
                                                  simde__m512i from, int order)
{
    const emulated in = {from};
    emulated out = {rest};
    for (unsigned i = 0; i < 16; i++) {
        if (mask >> i & 1)
            out.words[i] = in.words[i / 4 * 4 + (order >> i % 4 * 2 & 3)];
    }
    return out.whole;
}

static inline simde__m512i emulated_widen(__m256i value)
{
    return (emulated){.half = {_mm256_cvtepi16_epi32(_mm256_castsi256_si128(value)),
                               _mm256_cvtepi16_epi32(_mm256_extracti128_si256(value, 1))}}
        .whole;
}

/* With the odd and the even bytes apart, no sum saturates. */
static inline __m256i emulated_dot(__m256i a, __m256i b, bool wide)
{
    if (wide)
        return _mm256_madd_epi16(a, b);
    const __m256i even = _mm256_set1_epi16(0xff);
    const __m256i ones = _mm256_set1_epi16(1);
    return _mm256_add_epi32(
        _mm256_madd_epi16(_mm256_maddubs_epi16(_mm256_and_si256(even, a), b), ones),
        _mm256_madd_epi16(_mm256_maddubs_epi16(_mm256_andnot_si256(even, a), b), ones));
}

__attribute__((noinline, unused)) static simde__m512i
emulated_add_dot(simde__m512i sum, simde__m512i a, simde__m512i b, bool wide)
{
    const emulated x = {a};
    const emulated y = {b};
    const emulated dots = {.half = {emulated_dot(x.half[0], y.half[0], wide),
                                    emulated_dot(x.half[1], y.half[1], wide)}};
    return simde_mm512_add_epi32(sum, dots.whole);
}

static inline uint64_t emulated_less_8(simde__m512i a, simde__m512i b)
{
    const emulated x = {a};
    const emulated y = {b};
    const uint32_t low = (uint32_t)_mm256_movemask_epi8(_mm256_cmpgt_epi8(y.half[0], x.half[0]));
    const uint32_t high = (uint32_t)_mm256_movemask_epi8(_mm256_cmpgt_epi8(y.half[1], x.half[1]));
    return (uint64_t)high << 32 | low;
}

static inline uint32_t emulated_less_16(simde__m512i a, simde__m512i b)
{
    const emulated x = {a};
    const emulated y = {b};
    const __m256i bytes = _mm256_packs_epi16(_mm256_cmpgt_epi16(y.half[0], x.half[0]),
                                             _mm256_cmpgt_epi16(y.half[1], x.half[1]));
    return (uint32_t)_mm256_movemask_epi8(_mm256_permute4x64_epi64(bytes, 0xd8));
}

static inline unsigned emulated_less_32(simde__m512i a, simde__m512i b)
{
    const emulated x = {a}, y = {b};
    const int low = _mm256_movemask_ps((__m256)_mm256_cmpgt_epi32(y.half[0], x.half[0]));
    const int high = _mm256_movemask_ps((__m256)_mm256_cmpgt_epi32(y.half[1], x.half[1]));
    return (unsigned)(high << 8 | low);
}

static inline simde__m512i emulated_funnel(simde__m512i low, simde__m512i high, simde__m512i bits)
{
    const emulated x = {low}, y = {high}, by = {bits};
    emulated out;
    for (size_t i = 0; i < 16; i++)
        out.words[i] = (uint32_t)(((uint64_t)y.words[i] << 32 | x.words[i]) >> by.words[i] % 32);
    return out.whole;
}

static inline simde__m512i emulated_align(simde__m512i high, simde__m512i low, size_t count)
{
    const simde__m512i both[] = {low, high};
    return simde_mm512_loadu_si512((const uint8_t *)both + 8 * count);
}

static inline simde__m512i emulated_keep_bytes(uint64_t mask, simde__m512i from)
{
    emulated out = {from};
    for (size_t i = 0; i < 64; i++)
        out.bytes[i] &= (uint8_t) - (mask >> i & 1);
    return out.whole;
}

__attribute__((noinline, unused)) static simde__m512i
emulated_look_up(simde__m512i low, simde__m512i index, simde__m512i high)
{
    typedef int16_t lanes __attribute__((vector_size(32)));
    const emulated tables[] = {{low}, {high}}, in = {index};
    emulated out = {0};
    for (int16_t i = 0; i < 64; i++) {
        const int16_t entry = ((lanes)tables[i / 32].half[i / 16 % 2])[i % 16];
        for (size_t half = 0; half < 2; half++)
            out.half[half] |= (__m256i)((((lanes)in.half[half] & 63) == i) & entry);
    }
    return out.whole;
}

#define CARRYLESS(a, b, halves, i)                                                                 \
    _mm_clmulepi64_si128((emulated){a}.quarter[i], (emulated){b}.quarter[i], halves)

/* Its alias for this one has the wrong arguments. */
#undef _mm512_madd_epi16
#define _mm512_madd_epi16 simde_mm512_madd_epi16

#undef _mm512_alignr_epi64
#undef _mm512_clmulepi64_epi128
#undef _mm512_maskz_mov_epi8
#undef _mm512_shrdv_epi32
#undef _mm512_permutex2var_epi16
#undef _mm512_mask_compress_epi8
#undef _mm512_mask_compress_epi16
#undef _mm512_mask_storeu_epi8
#undef _mm512_mulhi_epu16
#undef _mm512_cmplt_epi16_mask
#undef _mm512_cmplt_epi8_mask
#undef _mm512_dpbusd_epi32
#undef _mm512_dpwssd_epi32
#undef _mm512_mulhi_epi16
#undef _mm512_mulhrs_epi16
#undef _mm512_mul_epi32
#undef _mm512_cmplt_epi32_mask
#undef _mm512_cvtepi16_epi32
#undef _mm512_mask_shuffle_epi32
#undef _mm512_shuffle_epi32
#undef _mm512_maskz_loadu_epi64
#undef _mm512_shuffle_i64x2
#undef _mm512_zextsi128_si512
#undef _mm512_zextsi256_si512
#define _mm512_mask_compress_epi8(rest, keep, from) emulated_compress(rest, keep, from, 1)
#define _mm512_mask_compress_epi16(rest, keep, from) emulated_compress(rest, keep, from, 2)
#define _mm512_alignr_epi64 emulated_align
#define _mm512_clmulepi64_epi128(a, b, halves)                                                     \
    ((emulated){.quarter = {CARRYLESS(a, b, halves, 0), CARRYLESS(a, b, halves, 1),                \
                            CARRYLESS(a, b, halves, 2), CARRYLESS(a, b, halves, 3)}}               \
         .whole)
#define _mm512_maskz_mov_epi8 emulated_keep_bytes
#define _mm512_permutex2var_epi16 emulated_look_up
#define _mm512_shrdv_epi32 emulated_funnel
#define _mm512_mask_storeu_epi8 emulated_mask_store
#define _mm512_mulhi_epu16 emulated_mulhi_epu16
#define _mm512_mulhi_epi16 emulated_mulhi_epi16
#define _mm512_mulhrs_epi16 emulated_mulhrs_epi16
#define _mm512_mul_epi32 emulated_mul_epi32
#define _mm512_cmplt_epi32_mask emulated_less_32
#define _mm512_cvtepi16_epi32 emulated_widen
#define _mm512_mask_shuffle_epi32 emulated_shuffle_words
#define _mm512_shuffle_epi32(from, order) emulated_shuffle_words(from, 0xffff, from, order)
#define _mm512_maskz_loadu_epi64 emulated_mask_load
#define _mm512_shuffle_i64x2 emulated_shuffle_quarters
#define _mm512_cmplt_epi16_mask emulated_less_16
#define _mm512_cmplt_epi8_mask emulated_less_8
#define _mm512_dpbusd_epi32(sum, a, b) emulated_add_dot(sum, a, b, false)
#define _mm512_dpwssd_epi32(sum, a, b) emulated_add_dot(sum, a, b, true)
#define _mm512_zextsi128_si512(low) _mm512_zextsi256_si512(_mm256_zextsi128_si256(low))
#define _mm512_zextsi256_si512(low) ((emulated){.half = {low, _mm256_setzero_si256()}}.whole)

#endif
