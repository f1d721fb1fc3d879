/* The masks, and the masked permutation against the plain one. Compiled once for each width. */
#include "../engines/check.h"
#include "hash/backend.h"
#include "hash/masked.h"

enum { CALLS = 4, WORDS = (KECCAK_WORDS + 1) * LANES64 };

static void check_masks(void)
{
    /* ChaCha8's key stream for a key and a nonce of zeros starts 3e 00 ef 2f 89 5f 40 d6. */
    masked_state state;
    cthash_masks masks = {0};
    cthash_masked_refresh(&state, &masks);
    const lanes32 *stream = (const lanes32 *)state.shares[0];
    CHECK(stream[0][0] == 0x2fef003e && stream[1][0] == 0xd6405f89);

    /* No word comes twice: not in another lane, call or stream, nor for another key. */
    uint64_t seen[CALLS * WORDS];
    size_t count = 0;
    masks = (cthash_masks){0};
    for (size_t call = 0; call < CALLS; call++) {
        if (call >= 2)
            masks = (cthash_masks){.stream = call == 2, .key[7] = call == 3};
        cthash_masked_refresh(&state, &masks);
        CHECK(memcmp((uint8_t *)state.shares[0], (uint8_t *)state.shares[1],
                     sizeof state.shares[0]) == 0);
        memcpy(seen + count, state.shares[0], sizeof state.shares[0]);
        count += WORDS;
        memcpy(seen + count - LANES64, &state.spare, sizeof state.spare);
    }
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < i; j++)
            CHECK(seen[i] != seen[j]);
    }
}

void FOR_THIS_WIDTH(check_masking)(const cthash_backend *backend)
{
    check_masks();
    masked_state state;
    lanes64 plain[KECCAK_WORDS];
    fill_random((uint8_t *)&state, sizeof state);
    for (size_t i = 0; i < KECCAK_WORDS; i++)
        plain[i] = state.shares[0][i] ^ state.shares[1][i];
    backend->keccak_permute(plain);
    cthash_masked_permute(&state);
    for (size_t i = 0; i < KECCAK_WORDS; i++)
        plain[i] ^= state.shares[0][i];
    CHECK(memcmp((uint8_t *)plain, (uint8_t *)state.shares[1], sizeof plain) == 0);
}
