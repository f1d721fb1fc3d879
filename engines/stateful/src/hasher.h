/* A tree's hash function, on one message. */
#ifndef STATEFUL_HASHER_H
#define STATEFUL_HASHER_H

#include "hash/sha2.h"
#include "hash/sponge.h"
#include "tree.h"

enum { MAX_READ_BYTES = 64 };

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
        cthash_init(&h->sponge, keccak_of(t->backend), block_bytes(t->hash));
    else
        cthash_sha2_init(&h->sha2, t->backend, t->hash == STATEFUL_SHA256 ? SHA2_256 : SHA2_512);
}

INLINE void hasher_add(hasher *h, const uint8_t *input, size_t length)
{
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
        cthash_squeeze(&h->sponge, digest, node_bytes(h->tree));
    } else {
        cthash_sha2_final(&h->sha2, digest, node_bytes(h->tree));
    }
}

/* Of SHA-2's block, only what has been filled is copied. */
INLINE void hasher_copy(hasher *to, const hasher *from)
{
    size_t length = sizeof *to;
    if (!is_shake(from->tree->hash))
        length = offsetof(hasher, sha2.block) + (from->sha2.length & (2 * from->sha2.kind - 1));
    copy_bytes(to, from, length);
}

INLINE bool is_source(const stateful_source *source)
{
    return source != NULL && source->read != NULL;
}

/* Adds a whole message to a hash. False if reading it failed. */
typedef bool message_adder(hasher *h, const stateful_source *message);

static inline bool add_source(hasher *h, const stateful_source *message)
{
    uint8_t piece[MAX_READ_BYTES];
    for (size_t left = message->length; left > 0;) {
        const size_t length = MIN(left, sizeof piece);
        if (!message->read(message->context, message->length - left, piece, length))
            return false;
        hasher_add(h, piece, length);
        left -= length;
    }
    return true;
}

#endif
