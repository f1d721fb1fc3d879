/* A single state is fastest in general registers. Here the compiler may use andn and rorx. */
#include "scalar_word.h"

#include "keccak.h"

void cross_permute_bmi(uint64_t state[KECCAK_WORDS])
{
    keccak_permute(state);
}
