/* The one pass over a message, which feeds the engine and, for the log, SHA-256. */
#ifndef PROVIDER_SCHEMES_STATEFUL_MESSAGE_H
#define PROVIDER_SCHEMES_STATEFUL_MESSAGE_H

#include "core/input.h"
#include "core/key.h"

#include <stateful.h>

/* Writes what `index` would sign to `hash`, and the message's SHA-256 to `digest`. It spends no
 * index. Both functions raise an error when they fail. */
bool message_hash(const struct algorithm *algorithm, stateful_signer *signer, uint64_t index,
                  struct input input, uint8_t *hash, uint8_t *digest);
bool message_verify(struct key *key, struct input input, struct bytes signature);

#endif
