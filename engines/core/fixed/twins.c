/* The server's portable Keccak and SHA-256, where there is no assembly. */
#include "linkage.h"

#include "assembly.h"
#include "crosstls/fixed.h"

#if !defined(ASSEMBLY_THUMB2) && !defined(ASSEMBLY_RV32)
#include "../keccak/scalar_word.h"

#include "../keccak/permutation.h"

ENGINE_API void engine_keccak_permute(uint64_t state[KECCAK_WORDS])
{
    keccak_permute(state);
}
#endif

#if !defined(ASSEMBLY_THUMB2) && !(defined(ASSEMBLY_RV32) && ENGINE_FAST)
#define CTHASH_UNROLL_ROUNDS
typedef uint32_t word32;
typedef uint64_t word64;

#include "../sha2/rounds.h"

ENGINE_API void engine_sha256_blocks(uint32_t state[8], const uint8_t *blocks, size_t count)
{
    for (; count > 0; count--, blocks += 64) {
        uint32_t w[16];
        for (size_t i = 0; i < 16; i++)
            w[i] = load_be32(blocks + 4 * i);
        sha256_compress(state, w);
    }
}
#endif
