#include "hasher.h"

#include "kernels.h"

void slhdsa_hasher_init(slhdsa_hasher *hasher, const slhdsa_set *set, const cthash_backend *backend,
                        const uint8_t *public_key, const uint8_t *secret)
{
    const slhdsa_params *params = params_of(set);
    *hasher = (slhdsa_hasher){
        .params = params,
        .backend = backend,
        .kernels = FIXED_OR(NULL, slhdsa_kernels_by_width[backend->width][set->shake]),
        .public_key = public_key,
        .secret = secret};
    if (!SHA2_KINDS || params->set.shake)
        return;
    uint8_t block[2 * WIDEST_SHA2] = {0};
    memcpy(block, public_key, params->n);
    hasher->chain.header_bytes = SHORT_ADDRESS_BYTES;
    hasher->chain.value_bytes = (uint32_t)params->n;
    hasher->chain.message_bytes = 2 * SHA2_256 + SHORT_ADDRESS_BYTES + (uint32_t)params->n;
    memcpy(hasher->chain.start, cthash_sha256_initial, sizeof hasher->chain.start);
    sha256_blocks_of(backend)(hasher->chain.start, block, 1);
    if (wide_sha2(params) == SHA2_512) {
        memcpy(hasher->sha512_start, cthash_sha512_initial, sizeof hasher->sha512_start);
        sha512_blocks_of(backend)(hasher->sha512_start, block, 1);
    }
}

void slhdsa_hash_init(slhdsa_hash *hash, const slhdsa_hasher *hasher)
{
    hash->params = PARAMS(hasher);
    if (PARAMS(hasher)->set.shake)
        cthash_init(&hash->sponge, keccak_of(hasher->backend), SHAKE256_RATE);
    else
        cthash_sha2_init(&hash->sha2, hasher->backend, wide_sha2(PARAMS(hasher)));
}

void slhdsa_hash_init_at(slhdsa_hash *hash, const slhdsa_hasher *hasher, const slhdsa_place *place,
                         address_type type, uint32_t pair, uint32_t height, uint32_t index)
{
    _Alignas(uint32_t) uint8_t address[ADDRESS_BYTES];
    clear_bytes(address, 16);
    store_be32(address + 20, pair);
    store_be32(address + 24, height);
    store_be32(address + 28, index);
    store_be32(address + 16, type);
    if (PARAMS(hasher)->set.shake) {
        address[3] = (uint8_t)place->layer;
        store_be64(address + 8, place->tree);
        slhdsa_hash_init(hash, hasher);
        cthash_absorb(&hash->sponge, hasher->public_key, PARAMS(hasher)->n);
        cthash_absorb(&hash->sponge, address, sizeof address);
    } else {
        uint8_t *compressed = address + ADDRESS_BYTES - SHORT_ADDRESS_BYTES;
        compressed[0] = (uint8_t)place->layer;
        store_be64(compressed + 1, place->tree);
        const sha2_kind kind = is_f(type, height) ? SHA2_256 : wide_sha2(PARAMS(hasher));
        const void *start =
            kind == SHA2_256 ? (const void *)hasher->chain.start : hasher->sha512_start;
        hash->params = PARAMS(hasher);
        cthash_sha2_resume(&hash->sha2, hasher->backend, kind, start, 1);
        cthash_sha2_update(&hash->sha2, compressed, SHORT_ADDRESS_BYTES);
    }
}

void slhdsa_hash_update(slhdsa_hash *hash, const uint8_t *input, size_t length)
{
    if (PARAMS(hash)->set.shake)
        cthash_absorb(&hash->sponge, input, length);
    else
        cthash_sha2_update(&hash->sha2, input, length);
}

void slhdsa_hash_final(slhdsa_hash *hash, uint8_t *output, size_t length)
{
    if (PARAMS(hash)->set.shake) {
        cthash_finish(&hash->sponge, SHAKE_SUFFIX);
        cthash_squeeze(&hash->sponge, output, length);
    } else {
        cthash_sha2_final(&hash->sha2, output, length);
    }
}
