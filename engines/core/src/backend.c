/* Puts together the back ends from the files in keccak/ and sha2/. */
#include "hash/backend.h"

#include "../sha2/functions.h"

#define DECLARE_KECCAK(name)                                                                       \
    void cthash_permute_in_lanes_##name(void *state);                                              \
    void cthash_digest_in_lanes_##name(void *digest, const void *state, size_t words)
#define KECCAK(name)                                                                               \
    .keccak = &cthash_keccak_##name, .keccak_permute = cthash_permute_in_lanes_##name,             \
    .keccak_digest = cthash_digest_in_lanes_##name
#define SHA256(blocks, lanes)                                                                      \
    .sha256_blocks = cthash_sha256_blocks_##blocks, .sha256_lanes = cthash_sha256_lanes_##lanes,   \
    .sha256_chain = cthash_sha256_chain_##lanes
#define SHA512(blocks, lanes)                                                                      \
    .sha512_blocks = cthash_sha512_blocks_##blocks, .sha512_lanes = cthash_sha512_lanes_##lanes

/* SHA-256 for a `width` of so many `lanes`, by the instructions `isa` if at most `most` are used.
 */
#define DEFINE_STREAMS(width, lanes, isa, most)                                                    \
    static void cthash_sha256_lanes_##width##_##isa(void *state, const void *block, size_t used)   \
    {                                                                                              \
        if (used <= (most))                                                                        \
            cthash_sha256_streams_##isa(state, block, used, lanes);                                \
        else                                                                                       \
            cthash_sha256_lanes_##width(state, block, used);                                       \
    }                                                                                              \
                                                                                                   \
    static void cthash_sha256_chain_##width##_##isa(                                               \
        void *value, const void *header, const sha256_chain *chain, size_t steps, size_t used)     \
    {                                                                                              \
        if (used <= (most))                                                                        \
            cthash_sha256_stream_chain_##isa(value, header, chain, steps, used, lanes);            \
        else                                                                                       \
            cthash_sha256_chain_##width(value, header, chain, steps, used);                        \
    }

DECLARE_KECCAK(portable);
DECLARE_KECCAK(avx2);
DECLARE_KECCAK(avx512);
DECLARE_KECCAK(neon);
DECLARE_KECCAK(neon_sha3);
#ifdef CTHASH_HAVE_AVX2
DEFINE_STREAMS(avx2, 8, sha_ni, 8)
DEFINE_STREAMS(avx512, 16, sha_ni, 4)
#endif
#ifdef CTHASH_HAVE_NEON
DEFINE_STREAMS(neon, 4, armv8, 4)
#endif

const cthash_backend cthash_backend_portable = {
    WIDTH_PORTABLE, KECCAK(portable), SHA256(portable, portable), SHA512(portable, portable)};

/* clang-format off */
static const cthash_backend *const by_id[BACKEND_COUNT] = {
#ifdef CTHASH_HAVE_AVX2
    [BACKEND_AVX512_SHANI] = &(const cthash_backend){WIDTH_AVX512,   KECCAK(avx512),   SHA256(sha_ni, avx512_sha_ni), SHA512(bmi, avx512)},
    [BACKEND_AVX512]       = &(const cthash_backend){WIDTH_AVX512,   KECCAK(avx512),   SHA256(bmi, avx512),           SHA512(bmi, avx512)},
    [BACKEND_AVX2_SHANI]   = &(const cthash_backend){WIDTH_AVX2,     KECCAK(avx2),     SHA256(sha_ni, avx2_sha_ni),   SHA512(bmi, avx2)},
    [BACKEND_AVX2]         = &(const cthash_backend){WIDTH_AVX2,     KECCAK(avx2),     SHA256(bmi, avx2),             SHA512(bmi, avx2)},
    [BACKEND_SHANI]        = &(const cthash_backend){WIDTH_PORTABLE, KECCAK(portable), SHA256(sha_ni, sha_ni),        SHA512(portable, portable)},
#endif
#ifdef CTHASH_HAVE_NEON_SHA3
    [BACKEND_NEON_SHA3] = &(const cthash_backend){WIDTH_NEON, KECCAK(neon_sha3), SHA256(armv8, neon_armv8), SHA512(armv8, armv8)},
#endif
#ifdef CTHASH_HAVE_NEON
    [BACKEND_NEON_SHA2] = &(const cthash_backend){WIDTH_NEON, KECCAK(neon),      SHA256(armv8, neon_armv8), SHA512(portable, neon)},
    [BACKEND_NEON]      = &(const cthash_backend){WIDTH_NEON, KECCAK(neon),      SHA256(portable, neon),    SHA512(portable, neon)},
#endif
    [BACKEND_PORTABLE] = &cthash_backend_portable,
};
/* clang-format on */

const cthash_backend *cthash_hashing(const engine_backend *backend)
{
    return backend != NULL ? by_id[backend->id] : NULL;
}
