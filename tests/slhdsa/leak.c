/* A deliberate leak, linked into the engine: a table look-up by a byte of a secret. LEAK says
 * which.
 *
 *   chain  a value that has been through F in the lanes
 *   node   one that has been through a whole block of T too */
#include <stdlib.h>

#include "hash/backend.h"

static const cthash_backend *real;

static void leak(const char *kind, const void *secret)
{
    static volatile uint8_t table[256];
    const char *wanted = getenv("LEAK");
    if (wanted != NULL && strcmp(wanted, kind) == 0)
        table[*(const uint8_t *)secret]++;
}

static void leaky_chain(void *value, const void *header, const sha256_chain *chain, size_t steps,
                        size_t used)
{
    real->sha256_chain(value, header, chain, steps, used);
    leak("chain", value);
}

static void leaky_sha256(void *state, const void *block, size_t used)
{
    real->sha256_lanes(state, block, used);
    leak("node", state);
}

static void leaky_sha512(void *state, const void *block, size_t used)
{
    real->sha512_lanes(state, block, used);
    leak("node", state);
}

static void leaky_digest(void *digest, const void *state, size_t words)
{
    real->keccak_digest(digest, state, words);
    leak("chain", digest);
}

static void leaky_permute(void *state)
{
    real->keccak_permute(state);
    leak("node", state);
}

const cthash_backend *__real_cthash_hashing(const engine_backend *backend);

const cthash_backend *__wrap_cthash_hashing(const engine_backend *backend)
{
    static cthash_backend leaky;
    real = __real_cthash_hashing(backend);
    leaky = *real;
    leaky.sha256_chain = leaky_chain;
    leaky.sha256_lanes = leaky_sha256;
    leaky.sha512_lanes = leaky_sha512;
    leaky.keccak_digest = leaky_digest;
    leaky.keccak_permute = leaky_permute;
    return &leaky;
}
