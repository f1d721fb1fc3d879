/* A chip's SHA-256 engine, played by the C twin. It says how many blocks it was given. */

#define ENGINE_NO_ASSEMBLY
#define engine_keccak_permute twin_permute
#define engine_sha256_blocks twin_compress
#include "../../engines/core/fixed/twins.c" /* NOLINT(bugprone-suspicious-include) */
#undef engine_sha256_blocks

#include "../../embedded/measure/files.h"

static uint32_t given;

void engine_sha256_blocks(uint32_t state[8], const uint8_t *blocks, size_t count)
{
    given += count;
    twin_compress(state, blocks, count);
}

__attribute__((destructor)) static void report(void)
{
    save("blocks", &given, sizeof given);
}
