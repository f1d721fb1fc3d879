/* With AVX2, one state is fastest in general registers. Here the compiler may use andn and rorx. */
#include "scalar_word.h"

#include "permutation.h"

#include "lanes.h"

void cthash_permute_bmi(uint64_t state[KECCAK_WORDS])
{
    permute(state);
}

const keccak_lanes cthash_lanes_bmi = {LANES, permute_states, hash, absorb, NULL, NULL};
