/* Teaches MemorySanitizer the AVX-512 instructions that it does not know. The build includes this
 * before each file.
 *
 * Left alone, it reports any secret operand of some, and assumes that others keep each byte in its
 * place. Here the real instruction runs, and all of its result is secret if any bit that went in
 * is. A secret mask is still reported. */
#ifndef ENGINE_TESTS_MSAN_AVX512_H
#define ENGINE_TESTS_MSAN_AVX512_H

#include <immintrin.h>
#include <sanitizer/msan_interface.h>

#define TRACKED(name, type, call)                                                                  \
    __attribute__((noinline, unused)) static type tracked_##name(type a, type b, type c,           \
                                                                 unsigned long long mask)          \
    {                                                                                              \
        type in[] = {a, b, c};                                                                     \
        const int secret = __msan_test_shadow(in, sizeof in) >= 0;                                 \
        __msan_check_mem_is_initialized(&mask, sizeof mask);                                       \
        __msan_unpoison(in, sizeof in);                                                            \
        a = in[0], b = in[1], c = in[2];                                                           \
        type result = call;                                                                        \
        if (secret)                                                                                \
            __msan_poison(&result, sizeof result);                                                 \
        return result;                                                                             \
    }

/* Keccak's truth tables: parity, chi with each of its inputs first, and a masked sum. */
#define TERNARY(width)                                                                             \
    (mask == 0x96   ? width##_ternarylogic_epi64(a, b, c, 0x96)                                    \
     : mask == 0x78 ? width##_ternarylogic_epi64(a, b, c, 0x78)                                    \
     : mask == 0xd2 ? width##_ternarylogic_epi64(a, b, c, 0xd2)                                    \
     : mask == 0xa6 ? width##_ternarylogic_epi64(a, b, c, 0xa6)                                    \
                    : width##_ternarylogic_epi64(a, b, c, 0x9c))
TRACKED(ternary_128, __m128i, TERNARY(_mm))
TRACKED(ternary_256, __m256i, TERNARY(_mm256))
TRACKED(ternary_512, __m512i, TERNARY(_mm512))
#undef TERNARY
#undef _mm_ternarylogic_epi64
#undef _mm256_ternarylogic_epi64
#undef _mm512_ternarylogic_epi64
#define _mm_ternarylogic_epi64 tracked_ternary_128
#define _mm256_ternarylogic_epi64 tracked_ternary_256
#define _mm512_ternarylogic_epi64 tracked_ternary_512

#ifdef __AVX512VBMI2__
TRACKED(maddubs, __m512i, _mm512_maddubs_epi16(a, b))
TRACKED(madd, __m512i, _mm512_madd_epi16(a, b))
TRACKED(packus_16, __m512i, _mm512_packus_epi16(a, b))
TRACKED(packus_32, __m512i, _mm512_packus_epi32(a, b))
TRACKED(permute_8, __m512i, _mm512_permutexvar_epi8(a, b))
TRACKED(permute_32, __m512i, _mm512_permutexvar_epi32(a, b))
TRACKED(multishift, __m512i, _mm512_multishift_epi64_epi8(a, b))
TRACKED(permute_two, __m512i, _mm512_permutex2var_epi8(a, b, c))
TRACKED(compress_8, __m512i, _mm512_mask_compress_epi8(a, mask, b))
TRACKED(compress_16, __m512i, _mm512_mask_compress_epi16(a, (__mmask32)mask, b))
TRACKED(permute_two_32, __m512i, _mm512_permutex2var_epi32(a, b, c))
TRACKED(permute_two_16, __m512i, _mm512_permutex2var_epi16(a, b, c))
TRACKED(funnel, __m512i, _mm512_shrdv_epi32(a, b, c))
TRACKED(select, __m512i, _mm512_ternarylogic_epi32(a, b, c, 0xd8))
#define NONE _mm512_setzero_si512()
#define _mm512_maddubs_epi16(a, b) tracked_maddubs(a, b, NONE, 0)
#define _mm512_madd_epi16(a, b) tracked_madd(a, b, NONE, 0)
#define _mm512_packus_epi16(a, b) tracked_packus_16(a, b, NONE, 0)
#define _mm512_packus_epi32(a, b) tracked_packus_32(a, b, NONE, 0)
#define _mm512_permutexvar_epi8(a, b) tracked_permute_8(a, b, NONE, 0)
#define _mm512_permutexvar_epi32(a, b) tracked_permute_32(a, b, NONE, 0)
#define _mm512_multishift_epi64_epi8(a, b) tracked_multishift(a, b, NONE, 0)
#define _mm512_permutex2var_epi8(a, b, c) tracked_permute_two(a, b, c, 0)
#define _mm512_permutex2var_epi32(a, b, c) tracked_permute_two_32(a, b, c, 0)
#define _mm512_permutex2var_epi16(a, b, c) tracked_permute_two_16(a, b, c, 0)
#define _mm512_shrdv_epi32(a, b, c) tracked_funnel(a, b, c, 0)
#undef _mm512_ternarylogic_epi32
#define _mm512_ternarylogic_epi32(a, b, c, table) TERNARY_##table(a, b, c, 0)
#define TERNARY_0xd8 tracked_select
#define _mm512_mask_compress_epi8(a, mask, b) tracked_compress_8(a, b, NONE, mask)
#define _mm512_mask_compress_epi16(a, mask, b) tracked_compress_16(a, b, NONE, mask)
#endif

#endif
