/* Words of 256 bits, and PCLMULQDQ. portable.h says what each name means. */
#include <immintrin.h>

#include "hash/compiler.h"

typedef uint32_t word __attribute__((vector_size(32), may_alias));
typedef __m128i limb;

enum { ROTATIONS = 8 };
#define HAS_BYTE_VECTORS 1
#define HAS_LIMB_FORM 0

#include "vectors.h"

INLINE word choose(choice second, word a, word b)
{
    return (word)_mm256_blendv_epi8((__m256i)a, (__m256i)b, (__m256i)second);
}

typedef struct offset {
    word lanes, next_lanes, past_end, next_past_end, right, left;
} offset;

INLINE offset offset_of(uint32_t bits)
{
    const word lanes = (word){EIGHT(+)} + bits / 32, right = broadcast(bits % 32);
    return (offset){lanes, lanes + 1, -(lanes >> 3), -((lanes + 1) >> 3), right, 32 - right};
}

INLINE word permuted(word bits, word lanes)
{
    return (word)_mm256_permutevar8x32_epi32((__m256i)bits, (__m256i)lanes);
}

INLINE word window(offset at, word low, word high)
{
    const word first = choose(at.past_end, permuted(low, at.lanes), permuted(high, at.lanes));
    const word next =
        choose(at.next_past_end, permuted(low, at.next_lanes), permuted(high, at.next_lanes));
    return (word)(_mm256_srlv_epi32((__m256i)first, (__m256i)at.right) |
                  _mm256_sllv_epi32((__m256i)next, (__m256i)at.left));
}

INLINE void multiply_limbs(limb product[2], limb a, limb b)
{
    const limb low = _mm_clmulepi64_si128(a, b, 0), high = _mm_clmulepi64_si128(a, b, 0x11);
    const limb middle =
        low ^ high ^
        _mm_clmulepi64_si128(a ^ _mm_shuffle_epi32(a, 0x4e), b ^ _mm_shuffle_epi32(b, 0x4e), 0);
    product[0] = low ^ _mm_slli_si128(middle, 8);
    product[1] = high ^ _mm_srli_si128(middle, 8);
}

/* Each of the next bits as a byte. */
INLINE word bits_as_bytes(const uint8_t *bits)
{
    uint32_t four;
    memcpy(&four, bits, sizeof four);
    const word copies = broadcast(four) >> (word){0, 4, 8, 12, 16, 20, 24, 28} & 15;
    return copies * 0x00204081 & 0x01010101;
}
