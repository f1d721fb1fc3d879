/* Checking a message, and reading it. */
#ifndef ENGINE_MESSAGE_H
#define ENGINE_MESSAGE_H

#include "crosstls/engine.h"
#include "hash/compiler.h"

static const uint8_t prehash_bytes[ENGINE_INTERNAL] = {0,  32, 48, 64, 28, 28, 32,
                                                       28, 32, 48, 64, 32, 64};

/* The one check of a message, for a set with these features. */
static inline engine_status engine_check_message(unsigned features, size_t digest_bytes,
                                                 const engine_message *message)
{
    if (message == NULL || (unsigned)message->encoding > ENGINE_DIGEST ||
        (message->length > 0 && (message->bytes == NULL || message->source != NULL)) ||
        (message->context_length > 0 && message->context == NULL) ||
        (message->source != NULL && message->source->piece == NULL))
        return ENGINE_ERROR_ARGUMENT;
    const engine_encoding encoding = message->encoding;
    const bool prehash = encoding != ENGINE_PURE && encoding < ENGINE_INTERNAL;
    const bool hashed = prehash || encoding == ENGINE_DIGEST;
    const unsigned needed = (message->context_length > 0 ? ENGINE_CONTEXT : 0) |
                            (message->source != NULL ? ENGINE_PIECES : 0) |
                            (prehash ? ENGINE_PREHASH : 0) |
                            (encoding == ENGINE_INTERNAL ? ENGINE_UNENCODED : 0);
    if (needed & ~features || (encoding == ENGINE_DIGEST && digest_bytes == 0) ||
        (encoding >= ENGINE_INTERNAL && message->context_length > 0) || (hashed && message->source))
        return ENGINE_ERROR_UNSUPPORTED;
    if (message->context_length > ENGINE_MAX_CONTEXT_BYTES)
        return ENGINE_ERROR_CONTEXT_LENGTH;
    if (hashed && message->length != (prehash ? prehash_bytes[encoding] : digest_bytes))
        return ENGINE_ERROR_DIGEST_LENGTH;
    /* No hash gives zeros, but a failed engine_digest_finish leaves them. */
    uint8_t bits = encoding != ENGINE_DIGEST;
    for (size_t i = 0; encoding == ENGINE_DIGEST && i < message->length; i++)
        bits |= message->bytes[i];
    return bits != 0 ? ENGINE_OK : ENGINE_ERROR_ARGUMENT;
}

/* Gives `add` all of a message's bytes. False if its source failed. */
INLINE bool each_piece(const engine_message *message,
                       void (*add)(void *hash, const uint8_t *piece, size_t length), void *hash)
{
    const engine_source *source = message->source;
    const uint8_t *piece = message->bytes;
    size_t length = message->length;
    for (uint64_t offset = 0;; offset += length) {
        if (source != NULL && !source->piece(source->context, offset, &piece, &length))
            return false;
        add(hash, piece, length);
        if (source == NULL || length == 0)
            return true;
    }
}

#endif
