/* The one check of a message, for a set with these features. */
#ifndef CONTRACT_MESSAGE_H
#define CONTRACT_MESSAGE_H

#include "front.h"

static inline engine_status engine_check_message(unsigned features, size_t digest_bytes,
                                                 const engine_message *message)
{
    static const uint8_t prehash_bytes[ENGINE_INTERNAL] = {0,  32, 48, 64, 28, 28, 32,
                                                           28, 32, 48, 64, 32, 64};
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

#endif
