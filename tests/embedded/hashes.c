/* Runs the build's Keccak and SHA-256 beside their C twins, and meters one call of each. */
#include <crosstls/fixed.h>

static void (*const permute)(uint64_t *) = engine_keccak_permute;
static void (*const compress)(uint32_t *, const uint8_t *, size_t) = engine_sha256_blocks;

#define ENGINE_NO_ASSEMBLY
#define engine_keccak_permute twin_permute
#define engine_sha256_blocks twin_compress
#undef ENGINE_API
#include "../../engines/core/fixed/twins.c" /* NOLINT(bugprone-suspicious-include) */

#include "../../embedded/measure/files.h"
#include "meter.h"

static uint64_t lanes[25];

static void one_permutation(void *unused)
{
    (void)unused;
    permute(lanes);
}

static void one_block(void *state)
{
    compress(state, (const uint8_t *)lanes, 1);
}

int main(void)
{
    uint32_t state[8] = {0}, expected[8];
    /* Each permutation makes the next input: first zeros, then ones, then anything. */
    for (unsigned turn = 0; turn < 200; turn++) {
        if (turn == 1)
            memset(lanes, 0xff, sizeof lanes);
        const uint8_t *blocks = (const uint8_t *)lanes + turn % 8;
        memcpy(expected, state, sizeof state);
        twin_compress(expected, blocks, 1 + turn % 3);
        compress(state, blocks, 1 + turn % 3);
        require(memcmp(state, expected, sizeof state) == 0, "SHA-256 differs");

        uint64_t twin[25];
        memcpy(twin, lanes, sizeof twin);
        twin_permute(twin);
        permute(lanes);
        require(memcmp(lanes, twin, sizeof twin) == 0, "Keccak differs");
    }
    meter("keccak", one_permutation, NULL, NULL);
    meter("sha256", one_block, state, NULL);
    return 0;
}
