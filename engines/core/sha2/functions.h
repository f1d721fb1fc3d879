/* What the files here give to the back ends. backend.h describes each kind of function. */
#ifndef HASH_SHA2_FUNCTIONS_H
#define HASH_SHA2_FUNCTIONS_H

#include "hash/backend.h"

typedef void sha256_blocks_function(uint32_t state[8], const uint8_t *blocks, size_t count);
typedef void sha512_blocks_function(uint64_t state[8], const uint8_t *blocks, size_t count);
typedef void lanes_function(void *state, const void *block, size_t used);
typedef void chain_function(void *value, const void *header, const sha256_chain *chain,
                            size_t steps, size_t used);

sha256_blocks_function cthash_sha256_blocks_portable, cthash_sha256_blocks_bmi,
    cthash_sha256_blocks_sha_ni, cthash_sha256_blocks_armv8;
sha512_blocks_function cthash_sha512_blocks_portable, cthash_sha512_blocks_bmi,
    cthash_sha512_blocks_armv8;
lanes_function cthash_sha256_lanes_portable, cthash_sha256_lanes_neon, cthash_sha256_lanes_avx2,
    cthash_sha256_lanes_avx512, cthash_sha256_lanes_sha_ni;
lanes_function cthash_sha512_lanes_portable, cthash_sha512_lanes_neon, cthash_sha512_lanes_avx2,
    cthash_sha512_lanes_avx512, cthash_sha512_lanes_armv8;
chain_function cthash_sha256_chain_portable, cthash_sha256_chain_neon, cthash_sha256_chain_avx2,
    cthash_sha256_chain_avx512, cthash_sha256_chain_sha_ni;

/* Those of streams.h serve any width, and are told how many `lanes` it has. */
typedef void streams_function(void *state, const void *block, size_t used, size_t lanes);
typedef void stream_chain_function(void *value, const void *header, const sha256_chain *chain,
                                   size_t steps, size_t used, size_t lanes);

streams_function cthash_sha256_streams_sha_ni, cthash_sha256_streams_armv8;
stream_chain_function cthash_sha256_stream_chain_sha_ni, cthash_sha256_stream_chain_armv8;

/* Compress one block of numbers, which they overwrite. */
void cthash_sha256_words(uint32_t state[8], uint32_t block[16]);
void cthash_sha512_words(uint64_t state[8], uint64_t block[16]);

#endif
