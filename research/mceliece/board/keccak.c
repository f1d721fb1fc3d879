/* A firmware's set keeps its sponge to itself, so McEliece has another on the same permutation. */
/* NOLINTBEGIN(bugprone-suspicious-include) */
#include "../../../engines/core/src/secrets.c"
#include "../../../engines/core/src/sponge.c"
/* NOLINTEND(bugprone-suspicious-include) */

const cthash_keccak cthash_keccak_portable = {.permute = engine_keccak_permute};
