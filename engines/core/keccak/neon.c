/* Two Keccak states, one in each 64-bit lane. Compiled with and without the SHA-3 instructions. */
#include <arm_neon.h>

#include "hash/compiler.h"

typedef uint64x2_t word;

#define word_broadcast vdupq_n_u64
#define word_xor veorq_u64
#define end_of_plane() ((void)0)

#ifdef CTHASH_WITH_SHA3
#define IN_LANES neon_sha3
#define word_chi(a, b, c) vbcaxq_u64(a, c, b)
#define word_theta vrax1q_u64
#define word_rho(a, b, n) vxarq_u64(a, b, 64 - (n))
#else
#define IN_LANES neon
#define rotate_left(value, n) vsriq_n_u64(vshlq_n_u64(value, n), value, 64 - (n))
#define word_chi(a, b, c) word_xor(a, vbicq_u64(c, b))
#define word_theta(a, b) word_xor(a, rotate_left(b, 1))
#define word_rho(a, b, n) rotate_left(word_xor(a, b), n)
#endif

INLINE word gather_one(const uint8_t *const inputs[], size_t offset)
{
    return vreinterpretq_u64_u8(
        vcombine_u8(vld1_u8(inputs[0] + offset), vld1_u8(inputs[1] + offset)));
}

INLINE void gather_two(word pair[2], const uint8_t *const inputs[], size_t offset)
{
    const word first = vreinterpretq_u64_u8(vld1q_u8(inputs[0] + offset));
    const word second = vreinterpretq_u64_u8(vld1q_u8(inputs[1] + offset));
    pair[0] = vzip1q_u64(first, second);
    pair[1] = vzip2q_u64(first, second);
}

INLINE void scatter_one(uint8_t *const outputs[], size_t offset, word value)
{
    store_le64(outputs[0] + offset, vgetq_lane_u64(value, 0));
    store_le64(outputs[1] + offset, vgetq_lane_u64(value, 1));
}

INLINE void scatter_two(uint8_t *const outputs[], size_t offset, const word pair[2])
{
    vst1q_u8(outputs[0] + offset, vreinterpretq_u8_u64(vzip1q_u64(pair[0], pair[1])));
    vst1q_u8(outputs[1] + offset, vreinterpretq_u8_u64(vzip2q_u64(pair[0], pair[1])));
}

#include "permutation.h"

#include "lanes.h"

const keccak_lanes CONCAT(cthash_lanes_, IN_LANES) = {
    LANES, permute_states, hash, absorb, step, NULL,
};
