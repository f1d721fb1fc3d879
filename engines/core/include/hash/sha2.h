/* SHA-256 and SHA-512 of one message. A state that saw a secret is the caller's to wipe. */
#ifndef HASH_SHA2_H
#define HASH_SHA2_H

#include "hash/backend.h"
#include "hash/bytes.h"

/* A function is known by the length of its digest. Its blocks are twice that. */
typedef enum sha2_kind { SHA2_256 = 32, SHA2_512 = 64 } sha2_kind;

/* Those that this build has, as bits. */
enum { SHA2_KINDS = FIXED_OR(FIXED_HASHES, ~0) & (SHA2_256 | SHA2_512) };
enum { WIDEST_SHA2 = SHA2_KINDS & SHA2_512 ? SHA2_512 : SHA2_256 };

typedef union sha2_state {
    uint32_t sha256[8];
    uint64_t sha512[WIDEST_SHA2 / 8];
} sha2_state;

typedef struct cthash_sha2 {
    sha2_state state;
    uint64_t length;
    const cthash_backend *backend;
    sha2_kind kind;
    uint8_t block[2 * WIDEST_SHA2];
} cthash_sha2;

extern const uint32_t cthash_sha256_initial[8];
extern const uint64_t cthash_sha512_initial[8];

#ifdef ENGINE_SET
#define sha256_blocks_of(backend) engine_sha256_blocks
#define sha512_blocks_of(backend) cthash_sha512_blocks_portable
void cthash_sha512_blocks_portable(uint64_t state[8], const uint8_t *blocks, size_t count);
#else
#define sha256_blocks_of(backend) (backend)->sha256_blocks
#define sha512_blocks_of(backend) (backend)->sha512_blocks
#endif

void cthash_sha2_init(cthash_sha2 *hash, const cthash_backend *backend, sha2_kind kind);
/* Continues from the `state` that another hash had after `blocks` whole blocks. */
void cthash_sha2_resume(cthash_sha2 *hash, const cthash_backend *backend, sha2_kind kind,
                        const void *state, size_t blocks);
void cthash_sha2_update(cthash_sha2 *hash, const uint8_t *input, size_t length);
/* Writes the first `length` bytes of the digest, a multiple of 4. */
void cthash_sha2_final(cthash_sha2 *hash, uint8_t *digest, size_t length);

/* HMAC, with a key of at most one block. Add the message with cthash_sha2_update. */
void cthash_hmac_init(cthash_sha2 *hash, const cthash_backend *backend, sha2_kind kind,
                      const uint8_t *key, size_t key_length);
void cthash_hmac_final(cthash_sha2 *hash, const uint8_t *key, size_t key_length, uint8_t *tag,
                       size_t length);

#endif
