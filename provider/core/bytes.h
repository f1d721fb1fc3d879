/* Strings of bytes, and the lengths that they may have. */
#ifndef PROVIDER_CORE_BYTES_H
#define PROVIDER_CORE_BYTES_H

#include <openssl/crypto.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Borrowed. */
struct bytes {
    const uint8_t *data;
    size_t length;
};

/* Owned. */
struct buffer {
    uint8_t *data;
    size_t length;
};

struct lengths {
    size_t least;
    size_t most;
};

#define NO_BYTES ((struct bytes){NULL, 0})
#define BYTES_OF(buffer) ((struct bytes){(buffer).data, (buffer).length})
#define EXACTLY(length) ((struct lengths){length, length})

/* In constant time. Bytes that are absent equal nothing. */
static inline bool bytes_equal(struct bytes one, struct bytes other)
{
    return one.data != NULL && other.data != NULL && one.length == other.length &&
           CRYPTO_memcmp(one.data, other.data, one.length) == 0;
}

#endif
