/* SHA-256 of a message that comes in pieces. The signature's own hash starts with the index, so the
 * log needs this second one. Past the first few MiB it runs on a thread of its own, where it does
 * not double the time that a large file takes. */
#ifndef PROVIDER_SCHEMES_STATEFUL_DIGEST_H
#define PROVIDER_SCHEMES_STATEFUL_DIGEST_H

#include "core/algorithm.h"

struct digest;

/* NULL after an error. */
struct digest *digest_begin(const struct algorithm *algorithm);
void digest_add(struct digest *digest, struct bytes piece);
/* Writes CHECKSUM_BYTES, or raises an error. Either way it frees `digest`. */
bool digest_end(struct digest *digest, uint8_t *out);

#endif
