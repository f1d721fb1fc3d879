/* Four Keccak states, one in each 64-bit lane. */
#include "ymm_moves.h"

#define word_broadcast(constant) _mm256_set1_epi64x((long long)(constant))
#define word_xor _mm256_xor_si256
#define word_chi(a, b, c) word_xor(a, _mm256_andnot_si256(b, c))
#define word_theta(a, b) word_xor(a, rotate_left(b, 1))
#define word_rho(a, b, n) rotate_left(word_xor(a, b), n)
/* One plane's working set just fits the 16 registers. Code that mixes planes spills. */
#define end_of_plane() COMPILER_BARRIER()

/* Shifts have fewer execution units than additions, and whole bytes move in one shuffle. */
INLINE word rotate_left(word value, int n)
{
#define ROTATED_BYTE(i) (char)((8 & (i)) | (((i) + 8 - n / 8) & 7))
    if (n % 8 == 0)
        return _mm256_shuffle_epi8(value,
                                   _mm256_setr_epi8(SIXTEEN(ROTATED_BYTE), SIXTEEN(ROTATED_BYTE)));
    const word high = n == 1 ? _mm256_add_epi64(value, value) : _mm256_slli_epi64(value, n);
    return _mm256_or_si256(high, _mm256_srli_epi64(value, 64 - n));
}

#include "permutation.h"

#define IN_LANES avx2
#include "lanes.h"

const keccak_lanes cthash_lanes_avx2 = {LANES, permute_states, hash, absorb, step, NULL};
