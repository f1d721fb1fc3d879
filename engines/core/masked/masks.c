/* Masks are the key stream of ChaCha8, a block in each lane. Compiled once for each width. */
#include "hash/masked.h"

enum {
    MASK_BYTES = (KECCAK_WORDS + 1) * sizeof(lanes64),
    BLOCKS = CEIL_DIV(MASK_BYTES, 16 * sizeof(lanes32)),
    AT_ONCE = LANES32 == 16 ? 2 : 1, /* as many as the registers hold */
    DOUBLE_ROUNDS = 4,
};

INLINE void mix(lanes32 *sum, lanes32 term, lanes32 *target, unsigned rotation)
{
    *sum += term;
    const lanes32 mixed = *target ^ *sum;
    *target = mixed << rotation | mixed >> (32 - rotation);
}

/* A round on the columns, or with `skew` 1 on the diagonals. */
INLINE void chacha_round(lanes32 x[16], size_t skew)
{
    UNROLL
    for (size_t i = 0; i < 4; i++) {
        lanes32 *a = x + i, *b = x + 4 + (i + skew) % 4;
        lanes32 *c = x + 8 + (i + 2 * skew) % 4, *d = x + 12 + (i + 3 * skew) % 4;
        mix(a, *b, d, 16);
        mix(c, *d, b, 12);
        mix(a, *b, d, 8);
        mix(c, *d, b, 7);
    }
}

INLINE lanes32 input_word(const cthash_masks *masks, uint32_t block, size_t i)
{
    static const uint32_t expand_32_byte_k[4] = {0x61707865, 0x3320646e, 0x79622d32, 0x6b206574};
    if (i < 12)
        return broadcast32(i < 4 ? expand_32_byte_k[i] : masks->key[i - 4]);
    if (i == 12)
        return lane_numbers32() + block * LANES32;
    return broadcast32(i == 15 ? masks->stream : (uint32_t)(masks->calls >> 32 * (i - 13)));
}

static void chacha_blocks(lanes32 *restrict out, const cthash_masks *masks, uint32_t first)
{
    lanes32 x[16 * AT_ONCE];
    UNROLL_FULLY
    for (uint32_t i = 0; i < 16 * AT_ONCE; i++)
        x[i] = input_word(masks, first + i / 16, i % 16);
    for (size_t round = 0; round < DOUBLE_ROUNDS; round++) {
        UNROLL
        for (size_t i = 0; i < 2 * AT_ONCE; i++)
            chacha_round(x + 16 * (i % AT_ONCE), i / AT_ONCE);
    }
    COMPILER_BARRIER(); /* so that the input is read again, and not kept in registers */
    UNROLL_FULLY
    for (uint32_t i = 0; i < 16 * AT_ONCE; i++)
        out[i] = x[i] + input_word(masks, first + i / 16, i % 16);
}

void cthash_masked_refresh(masked_state *state, cthash_masks *masks)
{
    _Alignas(lanes64) lanes32 stream[16 * BLOCKS];
    for (uint32_t block = 0; block < BLOCKS; block += AT_ONCE)
        chacha_blocks(stream + 16 * block, masks, block);
    masks->calls++;
    const lanes64 *words = (const lanes64 *)stream;
    UNROLL_FULLY
    for (size_t i = 0; i < KECCAK_WORDS; i++)
        state->shares[0][i] = state->shares[1][i] = words[i];
    state->spare = words[KECCAK_WORDS];
}
