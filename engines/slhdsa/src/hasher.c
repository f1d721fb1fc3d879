#include "hasher.h"

#include "kernels.h"

#define DECLARE(width) extern const slhdsa_kernels slhdsa_sha2_##width, slhdsa_shake_##width
#define BOTH(width)                                                                                \
    {                                                                                              \
        &slhdsa_sha2_##width, &slhdsa_shake_##width                                                \
    }

DECLARE(portable);
DECLARE(neon);
DECLARE(avx2);
DECLARE(avx512);

static const slhdsa_kernels *const kernels[WIDTH_COUNT][2] = {
    [WIDTH_PORTABLE] = BOTH(portable),
#ifdef CTHASH_HAVE_NEON
    [WIDTH_NEON] = BOTH(neon),
#endif
#ifdef CTHASH_HAVE_AVX2
    [WIDTH_AVX2] = BOTH(avx2),
    [WIDTH_AVX512] = BOTH(avx512),
#endif
};

engine_choice slhdsa_choice_of_backend = {.work = WORK_SHA2, .variable = "SLHDSA_BACKEND"};

const cthash_backend *slhdsa_default_backend(void)
{
    return cthash_hashing(engine_backend_chosen(&slhdsa_choice_of_backend));
}

const char *slhdsa_backend_name(void)
{
    return backend_name(engine_backend_chosen(&slhdsa_choice_of_backend));
}

const char *slhdsa_backend_at(size_t index)
{
    return backend_name(engine_backend_for(WORK_SHA2, index));
}

void slhdsa_hasher_init(slhdsa_hasher *hasher, const slhdsa_set *set, const cthash_backend *backend,
                        const uint8_t *public_key, const uint8_t *secret)
{
    const slhdsa_params *params = params_of(set);
    *hasher = (slhdsa_hasher){.params = params,
                              .backend = backend,
                              .kernels = kernels[backend->width][set->shake],
                              .public_key = public_key,
                              .secret = secret};
    if (set->shake)
        return;
    uint8_t block[2 * SHA2_512] = {0};
    memcpy(block, public_key, params->n);
    hasher->chain.header_bytes = SHORT_ADDRESS_BYTES;
    hasher->chain.value_bytes = (uint32_t)params->n;
    hasher->chain.message_bytes = 2 * SHA2_256 + SHORT_ADDRESS_BYTES + (uint32_t)params->n;
    memcpy(hasher->chain.start, cthash_sha256_initial, SHA2_256);
    backend->sha256_blocks(hasher->chain.start, block, 1);
    if (wide_sha2(params) == SHA2_512) {
        memcpy(hasher->sha512_start, cthash_sha512_initial, SHA2_512);
        backend->sha512_blocks(hasher->sha512_start, block, 1);
    }
}

void slhdsa_hash_init(slhdsa_hash *hash, const slhdsa_hasher *hasher)
{
    hash->params = hasher->params;
    if (hasher->params->set.shake)
        cthash_init(&hash->sponge, hasher->backend->keccak, SHAKE256_RATE);
    else
        cthash_sha2_init(&hash->sha2, hasher->backend, wide_sha2(hasher->params));
}

void slhdsa_hash_init_at(slhdsa_hash *hash, const slhdsa_hasher *hasher, const slhdsa_place *place,
                         address_type type, uint32_t pair, uint32_t height, uint32_t index)
{
    uint8_t address[ADDRESS_BYTES] = {0};
    store_be32(address + 20, pair);
    store_be32(address + 24, height);
    store_be32(address + 28, index);
    address[19] = (uint8_t)type;
    if (hasher->params->set.shake) {
        address[3] = (uint8_t)place->layer;
        store_be64(address + 8, place->tree);
        slhdsa_hash_init(hash, hasher);
        cthash_absorb(&hash->sponge, hasher->public_key, hasher->params->n);
        cthash_absorb(&hash->sponge, address, sizeof address);
    } else {
        uint8_t *compressed = address + ADDRESS_BYTES - SHORT_ADDRESS_BYTES;
        compressed[0] = (uint8_t)place->layer;
        store_be64(compressed + 1, place->tree);
        const sha2_kind kind = wide_sha2(hasher->params);
        const void *start =
            kind == SHA2_256 ? (const void *)hasher->chain.start : hasher->sha512_start;
        hash->params = hasher->params;
        cthash_sha2_resume(&hash->sha2, hasher->backend, kind, start, 1);
        cthash_sha2_update(&hash->sha2, compressed, SHORT_ADDRESS_BYTES);
    }
}

void slhdsa_hash_update(slhdsa_hash *hash, const uint8_t *input, size_t length)
{
    if (hash->params->set.shake)
        cthash_absorb(&hash->sponge, input, length);
    else
        cthash_sha2_update(&hash->sha2, input, length);
}

void slhdsa_hash_final(slhdsa_hash *hash, uint8_t *output, size_t length)
{
    if (hash->params->set.shake) {
        cthash_finish(&hash->sponge, SHAKE_SUFFIX);
        cthash_squeeze(&hash->sponge, output, length);
    } else {
        cthash_sha2_final(&hash->sha2, output, length);
    }
}
