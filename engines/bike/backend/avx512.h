/* Words of 512 bits, and VPCLMULQDQ. portable.h says what each name means. */
#include <immintrin.h>

#include "hash/compiler.h"

typedef uint32_t word __attribute__((vector_size(64), may_alias));
typedef __m512i limb;

enum { ROTATIONS = 8 };
#define HAS_BYTE_VECTORS 1
#define HAS_LIMB_FORM 0

#include "vectors.h"

INLINE word choose(choice second, word a, word b)
{
    return (word)_mm512_ternarylogic_epi32((__m512i)a, (__m512i)b, (__m512i)second, 0xd8);
}

typedef struct offset {
    word lanes, bits;
} offset;

INLINE offset offset_of(uint32_t bits)
{
    return (offset){(word){SIXTEEN(+)} + bits / 32, broadcast(bits % 32)};
}

INLINE word window(offset at, word low, word high)
{
    const __m512i first = _mm512_permutex2var_epi32((__m512i)low, (__m512i)at.lanes, (__m512i)high);
    const __m512i next =
        _mm512_permutex2var_epi32((__m512i)low, (__m512i)(at.lanes + 1), (__m512i)high);
    return (word)_mm512_shrdv_epi32(first, next, (__m512i)at.bits);
}

/* Each 128 bits of b in turn times all four of a. Sum i belongs 64i bits up. */
INLINE void multiply_limbs(limb product[2], limb a, limb b)
{
    const limb zero = _mm512_setzero_si512();
    const limb a_folded = a ^ _mm512_shuffle_epi32(a, _MM_PERM_BADC);
    const limb b_folded = b ^ _mm512_shuffle_epi32(b, _MM_PERM_BADC);
    limb sums[9] = {zero};
#define ADD_QUARTER(i)                                                                             \
    {                                                                                              \
        const limb quarter = _mm512_shuffle_i64x2(b, b, 0x55 * (i));                               \
        const limb folded = _mm512_shuffle_i64x2(b_folded, b_folded, 0x55 * (i));                  \
        const limb low = _mm512_clmulepi64_epi128(a, quarter, 0);                                  \
        sums[2 * (i) + 2] = _mm512_clmulepi64_epi128(a, quarter, 0x11);                            \
        sums[2 * (i) + 1] =                                                                        \
            _mm512_clmulepi64_epi128(a_folded, folded, 0) ^ low ^ sums[2 * (i) + 2];               \
        sums[2 * (i)] ^= low;                                                                      \
    }
    ADD_QUARTER(0)
    ADD_QUARTER(1)
    ADD_QUARTER(2)
    ADD_QUARTER(3)
#define LOW(i) _mm512_alignr_epi64(sums[i], zero, 8 - (i))
#define HIGH(i) _mm512_alignr_epi64(zero, sums[i], 8 - (i))
    product[0] = sums[0] ^ LOW(1) ^ LOW(2) ^ LOW(3) ^ LOW(4) ^ LOW(5) ^ LOW(6) ^ LOW(7);
    product[1] = sums[8] ^ HIGH(1) ^ HIGH(2) ^ HIGH(3) ^ HIGH(4) ^ HIGH(5) ^ HIGH(6) ^ HIGH(7);
}

INLINE word bits_as_bytes(const uint8_t *bits)
{
    return (word)_mm512_maskz_mov_epi8(load_le64(bits), _mm512_set1_epi8(1));
}
