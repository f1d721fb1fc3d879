/* Keccak in plain C, one state at a time. */
#include "scalar_word.h"

#include "permutation.h"

#define IN_LANES portable
#include "lanes.h"

void cthash_permute_portable(uint64_t state[KECCAK_WORDS])
{
    permute(state);
}

#if __STDC_HOSTED__
const keccak_lanes cthash_lanes_portable = {LANES, permute_states, hash, absorb, step, NULL};
#else
const keccak_lanes cthash_lanes_portable = {LANES, permute_states, hash, absorb, NULL, NULL};

void cthash_queue_step(cthash_queue *queue)
{
    step(queue);
}
#endif
