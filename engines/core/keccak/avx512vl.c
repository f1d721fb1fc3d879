/* Four Keccak states with AVX-512's instructions. Intel CPUs run these faster than eight. */
#include "ymm_moves.h"

#define VECTOR(operation) _mm256_##operation
#define word_broadcast(constant) _mm256_set1_epi64x((long long)(constant))
#define word_xor _mm256_xor_si256

#include "ternary_permutation.h"

#include "lanes.h"

const keccak_lanes cthash_lanes_avx512vl = {LANES, permute_states, hash, absorb, NULL, NULL};
