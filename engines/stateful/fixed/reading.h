/* The contract's message, as both families' streams take one. */
#ifndef STATEFUL_FIXED_READING_H
#define STATEFUL_FIXED_READING_H

#include "../src/contract.h"
#include "../src/hasher.h"

static void add_piece(void *h, const uint8_t *piece, size_t length)
{
    hasher_add(h, piece, length);
}

/* The source's context is the message. */
static bool add_engine_message(hasher *h, const stateful_source *message)
{
    return each_piece(message->context, add_piece, h);
}

#endif
