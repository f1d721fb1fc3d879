#include "hash/sha2.h"

#include "hash/secrets.h"

const uint32_t cthash_sha256_initial[8] = {
    0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19,
};
const uint64_t cthash_sha512_initial[8] = {
    0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b, 0xa54ff53a5f1d36f1,
    0x510e527fade682d1, 0x9b05688c2b3e6c1f, 0x1f83d9abfb41bd6b, 0x5be0cd19137e2179,
};

enum { HMAC_INNER = 0x36, HMAC_OUTER = 0x5c };

INLINE sha2_kind kind_of(const cthash_sha2 *hash)
{
    return SHA2_KINDS == (SHA2_256 | SHA2_512) ? hash->kind : (sha2_kind)WIDEST_SHA2;
}

static size_t sha2_block_bytes(const cthash_sha2 *hash)
{
    return 2 * (size_t)kind_of(hash);
}

/* The bytes in `block`. A small CPU would need a library call for the remainder of 64 bits. */
static size_t buffered(const cthash_sha2 *hash)
{
    return (size_t)hash->length & (sha2_block_bytes(hash) - 1);
}

static void compress(cthash_sha2 *hash, const uint8_t *blocks, size_t length)
{
    if (kind_of(hash) == SHA2_256)
        sha256_blocks_of(hash->backend)(hash->state.sha256, blocks, length / 64);
    else
        sha512_blocks_of(hash->backend)(hash->state.sha512, blocks, length / 128);
}

void cthash_sha2_init(cthash_sha2 *hash, const cthash_backend *backend, sha2_kind kind)
{
    if ((sha2_kind)WIDEST_SHA2 == SHA2_256 || kind == SHA2_256)
        cthash_sha2_resume(hash, backend, kind, cthash_sha256_initial, 0);
    else
        cthash_sha2_resume(hash, backend, kind, cthash_sha512_initial, 0);
}

void cthash_sha2_resume(cthash_sha2 *hash, const cthash_backend *backend, sha2_kind kind,
                        const void *state, size_t blocks)
{
    hash->backend = backend;
    hash->kind = kind;
    copy_bytes(&hash->state, state, kind_of(hash));
    hash->length = (uint64_t)blocks * sha2_block_bytes(hash);
}

void cthash_sha2_update(cthash_sha2 *hash, const uint8_t *input, size_t length)
{
    const size_t block = sha2_block_bytes(hash);
    while (length > 0) {
        const size_t at = buffered(hash);
        size_t span = MIN(length, block - at);
        if (span == block) {
            span = length & ~(block - 1);
            compress(hash, input, span);
        } else {
            copy_bytes(hash->block + at, input, span);
            if (at + span == block)
                compress(hash, hash->block, block);
        }
        hash->length += span;
        input += span;
        length -= span;
    }
}

void cthash_sha2_final(cthash_sha2 *hash, uint8_t *digest, size_t length)
{
    const size_t block = sha2_block_bytes(hash);
    size_t at = buffered(hash);
    hash->block[at++] = 0x80;
    clear_bytes(hash->block + at, block - at);
    /* The message's length takes the last eighth of a block. */
    if (at > block - block / 8) {
        compress(hash, hash->block, block);
        clear_bytes(hash->block, block);
    }
    store_be64(hash->block + block - 8, 8 * hash->length);
    compress(hash, hash->block, block);
    for (size_t i = 0; i < length / 4; i++) {
        const uint32_t word = kind_of(hash) == SHA2_256
                                  ? hash->state.sha256[i]
                                  : (uint32_t)(hash->state.sha512[i / 2] >> (i % 2 ? 0 : 32));
        store_be32(digest + 4 * i, word);
    }
}

static void start_keyed(cthash_sha2 *hash, const cthash_backend *backend, sha2_kind kind,
                        const uint8_t *key, size_t key_length, uint8_t pad)
{
    cthash_sha2_init(hash, backend, kind);
    hash->length = sha2_block_bytes(hash);
    memset(hash->block, pad, sha2_block_bytes(hash));
    for (size_t i = 0; i < key_length; i++)
        hash->block[i] ^= key[i];
    compress(hash, hash->block, sha2_block_bytes(hash));
}

void cthash_hmac_init(cthash_sha2 *hash, const cthash_backend *backend, sha2_kind kind,
                      const uint8_t *key, size_t key_length)
{
    start_keyed(hash, backend, kind, key, key_length, HMAC_INNER);
}

void cthash_hmac_final(cthash_sha2 *hash, const uint8_t *key, size_t key_length, uint8_t *tag,
                       size_t length)
{
    uint8_t inner[SHA2_512];
    cthash_sha2_final(hash, inner, kind_of(hash));
    start_keyed(hash, hash->backend, kind_of(hash), key, key_length, HMAC_OUTER);
    cthash_sha2_update(hash, inner, kind_of(hash));
    cthash_sha2_final(hash, tag, length);
    cthash_wipe(inner, sizeof inner);
}
