/* SHA-2 of one message, in general registers. Compiled with and without BMI's rotations. */
#include "functions.h"

typedef uint32_t word32;
typedef uint64_t word64;

#include "rounds.h"

#ifdef CTHASH_WITH_BMI
#include "long_messages.h"

#define NAME(function) function##_bmi
#else
#define sha256_long(state, blocks, count) 0
#define sha512_long(state, blocks, count) 0
#define NAME(function) function##_portable

NOINLINE void cthash_sha256_words(uint32_t state[8], uint32_t block[16])
{
    sha256_compress(state, block);
}

NOINLINE void cthash_sha512_words(uint64_t state[8], uint64_t block[16])
{
    sha512_compress(state, block);
}

#define sha256_compress cthash_sha256_words
#define sha512_compress cthash_sha512_words
#endif

void NAME(cthash_sha256_blocks)(uint32_t state[8], const uint8_t *blocks, size_t count)
{
    const size_t done = sha256_long(state, blocks, count);
    for (count -= done, blocks += 64 * done; count > 0; count--, blocks += 64) {
        uint32_t w[16];
        for (size_t i = 0; i < 16; i++)
            w[i] = load_be32(blocks + 4 * i);
        sha256_compress(state, w);
    }
}

void NAME(cthash_sha512_blocks)(uint64_t state[8], const uint8_t *blocks, size_t count)
{
    const size_t done = sha512_long(state, blocks, count);
    for (count -= done, blocks += 128 * done; count > 0; count--, blocks += 128) {
        uint64_t w[16];
        for (size_t i = 0; i < 16; i++)
            w[i] = load_be64(blocks + 8 * i);
        sha512_compress(state, w);
    }
}
