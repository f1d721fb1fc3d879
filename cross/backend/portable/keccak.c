/* Keccak in plain C, one state at a time. */
#include "scalar_word.h"

INLINE word gather_one(const uint8_t *const inputs[], size_t offset)
{
    return load_le64(inputs[0] + offset);
}

INLINE void gather_two(word pair[2], const uint8_t *const inputs[], size_t offset)
{
    pair[0] = gather_one(inputs, offset);
    pair[1] = gather_one(inputs, offset + 8);
}

INLINE void scatter_one(uint8_t *const outputs[], size_t offset, word value)
{
    store_le64(outputs[0] + offset, value);
}

INLINE void scatter_two(uint8_t *const outputs[], size_t offset, const word pair[2])
{
    scatter_one(outputs, offset, pair[0]);
    scatter_one(outputs, offset + 8, pair[1]);
}

#include "sponges.h"

void cross_permute_portable(uint64_t state[KECCAK_WORDS])
{
    permute(state);
}

const cross_sponges cross_sponges_portable = {LANES, absorb, squeeze};
