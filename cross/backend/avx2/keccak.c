/* Four Keccak states, one in each 64-bit lane. */
#include "vector.h"

typedef __m256i word;

#define word_broadcast(constant) _mm256_set1_epi64x((long long)(constant))
#define word_xor _mm256_xor_si256
#define word_chi(a, b, c) word_xor(a, _mm256_andnot_si256(b, c))
#define word_theta(a, b) word_xor(a, rotate_left(b, 1))
#define word_rho(a, b, n) rotate_left(word_xor(a, b), n)
/* One plane's working set just fits the 16 registers. Code that mixes planes spills. */
#define end_of_plane() __asm__ volatile("" ::: "memory")

/* Shifts have fewer execution units than additions, and whole bytes move in one shuffle. */
INLINE word rotate_left(word value, int n)
{
#define ROTATED_BYTE(i) (char)((8 & (i)) | (((i) + 8 - n / 8) & 7))
    if (n % 8 == 0)
        return _mm256_shuffle_epi8(value, BOTH_HALVES_8(SIXTEEN(ROTATED_BYTE)));
    const word high = n == 1 ? _mm256_add_epi64(value, value) : _mm256_slli_epi64(value, n);
    return _mm256_or_si256(high, _mm256_srli_epi64(value, 64 - n));
}

INLINE word gather_one(const uint8_t *const inputs[], size_t offset)
{
    return _mm256_setr_epi64x(
        (long long)load_le64(inputs[0] + offset), (long long)load_le64(inputs[1] + offset),
        (long long)load_le64(inputs[2] + offset), (long long)load_le64(inputs[3] + offset));
}

INLINE void gather_two(word pair[2], const uint8_t *const inputs[], size_t offset)
{
    const word even = load_halves(inputs[0] + offset, inputs[2] + offset);
    const word odd = load_halves(inputs[1] + offset, inputs[3] + offset);
    pair[0] = _mm256_unpacklo_epi64(even, odd);
    pair[1] = _mm256_unpackhi_epi64(even, odd);
}

INLINE void scatter_one(uint8_t *const outputs[], size_t offset, word value)
{
    uint64_t lanes[4];
    store(lanes, value);
    UNROLL
    for (size_t lane = 0; lane < 4; lane++)
        store_le64(outputs[lane] + offset, lanes[lane]);
}

INLINE void scatter_two(uint8_t *const outputs[], size_t offset, const word pair[2])
{
    store_halves(outputs[0] + offset, outputs[2] + offset, _mm256_unpacklo_epi64(pair[0], pair[1]));
    store_halves(outputs[1] + offset, outputs[3] + offset, _mm256_unpackhi_epi64(pair[0], pair[1]));
}

#include "sponges.h"

const cross_sponges cross_sponges_avx2 = {LANES, absorb, squeeze};
