/* A tree's hash function, on one message. */
#ifndef STATEFUL_HASHER_H
#define STATEFUL_HASHER_H

#include "engine/message.h"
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

static inline void add_piece(void *h, const uint8_t *piece, size_t length)
{
    hasher_add(h, piece, length);
}

/* Here an ENGINE_DIGEST is what a leaf signs. NULL for any other message. */
INLINE const uint8_t *known_hash(const engine_message *message)
{
    (void)message;
    return FIXED_OR(NULL, message->encoding == ENGINE_DIGEST ? message->bytes : NULL);
}

INLINE bool is_source(const stateful_source *source)
{
    return source != NULL && source->read != NULL;
}

/* The context of read_piece, which makes a stateful_source an engine_source. */
typedef struct source_reading {
    const stateful_source *source;
    uint8_t piece[MAX_READ_BYTES];
} source_reading;

static inline bool read_piece(void *context, uint64_t offset, const uint8_t **piece, size_t *length)
{
    source_reading *it = context;
    *piece = it->piece;
    *length = MIN(it->source->length - (size_t)offset, sizeof it->piece);
    return *length == 0 ||
           it->source->read(it->source->context, (size_t)offset, it->piece, *length);
}

#endif
