/* A tree's hash function, on one message. */
#ifndef STATEFUL_HASHER_H
#define STATEFUL_HASHER_H

#include "hash/sha2.h"
#include "hash/sponge.h"
#include "tree.h"

typedef struct hasher {
    const tree *tree;
    union {
        cthash_sha2 sha2;
        cthash_sponge sponge;
    };
} hasher;

INLINE void hasher_begin(hasher *h, const tree *t)
{
    h->tree = t;
    if (is_shake(t->hash))
        cthash_init(&h->sponge, t->backend->keccak, block_bytes(t->hash));
    else
        cthash_sha2_init(&h->sha2, t->backend, t->hash == STATEFUL_SHA256 ? SHA2_256 : SHA2_512);
}

INLINE void hasher_add(hasher *h, const uint8_t *input, size_t length)
{
    if (length == 0)
        return;
    if (is_shake(h->tree->hash))
        cthash_absorb(&h->sponge, input, length);
    else
        cthash_sha2_update(&h->sha2, input, length);
}

/* Writes n bytes. */
INLINE void hasher_end(hasher *h, uint8_t *digest)
{
    if (is_shake(h->tree->hash)) {
        cthash_finish(&h->sponge, SHAKE_SUFFIX);
        cthash_squeeze(&h->sponge, digest, h->tree->n);
    } else {
        cthash_sha2_final(&h->sha2, digest, h->tree->n);
    }
}

#endif
