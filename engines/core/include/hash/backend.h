/* All the hashing of a hash-based signature, for each instruction set: SHA-2 and Keccak on one
 * message, and on many side by side in lanes.
 *
 * An engine compiles its kernels once for each `width` (see lanes.h), and they call the functions
 * of the back end in use. Arguments "in lanes" are arrays of lanes32 or lanes64, so a result is the
 * next call's input as it is. SHA-2's words are numbers, already read as big-endian. */
#ifndef HASH_BACKEND_H
#define HASH_BACKEND_H

#include "engine/backend.h"

/* The last block of a message that is hashed over and over: a header, whose last byte counts the
 * steps, then the first bytes of the previous digest, then the padding. */
typedef struct sha256_chain {
    uint32_t
        start[FIXED_OR(FIXED_HASHES & FIXED_SHA256, 1) ? 8 : 1]; /* the state before that block */
    uint32_t header_bytes;                                       /* 22 or 23 */
    uint32_t value_bytes;                                        /* 16, 24 or 32 */
    uint32_t message_bytes; /* those two, and the blocks before them */
#if __STDC_HOSTED__
    const void *starts; /* optional, with more lanes than one: lanes32[8], in place of `start` */
#endif
} sha256_chain;

/* `used` is the number of lanes that matter, from the first. What the others get is not defined. */
typedef struct cthash_backend {
    cthash_width width;
    const cthash_keccak *keccak;

    /* Whole blocks of one message. sha2.h has the padding. */
    void (*sha256_blocks)(uint32_t state[8], const uint8_t *blocks, size_t count);
    void (*sha512_blocks)(uint64_t state[8], const uint8_t *blocks, size_t count);

    /* Compresses lanes32 block[16] into lanes32 state[8]. */
    void (*sha256_lanes)(void *state, const void *block, size_t used);
    /* Compresses lanes32 block[32] into lanes32 state[16]: each word in halves, the high first. */
    void (*sha512_lanes)(void *state, const void *block, size_t used);
    /* Takes lanes32 value[8] `steps` >= 1 steps along a chain. lanes32 header[6] is that of the
     * first step, with zeros after its end. The count must not pass 255. Words of `value` past
     * `value_bytes` may be overwritten, and are never read. */
    void (*sha256_chain)(void *value, const void *header, const sha256_chain *chain, size_t steps,
                         size_t used);

    /* Keccak-f on lanes64 state[25], in place. */
    void (*keccak_permute)(void *state);
    /* Only the first `words` <= 4 of that permutation, to lanes64 digest[]. The state is left as it
     * is, except that `digest` may point into it. */
    void (*keccak_digest)(void *digest, const void *state, size_t words);
} cthash_backend;

extern const cthash_backend cthash_backend_portable;

/* A firmware's verifier has no back end, so that it links only the functions that it calls. */
INLINE const cthash_keccak *keccak_of(const cthash_backend *backend)
{
    (void)backend;
    return FIXED_OR(&cthash_keccak_portable, backend->keccak);
}

/* The hashing of a back end for WORK_SHA2; NULL for NULL. */
const cthash_backend *cthash_hashing(const engine_backend *backend);

#endif
