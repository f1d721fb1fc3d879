/* The one pass over a message, which feeds the engine and, for the log, SHA-256. */
#ifndef PROVIDER_SCHEMES_STATEFUL_MESSAGE_H
#define PROVIDER_SCHEMES_STATEFUL_MESSAGE_H

#include "core/input.h"
#include "core/key.h"
#include "schemes/stateful/log_line.h"

/* It spends no index. Both functions raise an error when they fail. */
bool message_hash(const struct algorithm *algorithm, const stateful_params *params,
                  stateful_signer *signer, uint64_t index, struct input input,
                  struct message_digest *digest);
bool message_verify(struct key *key, struct input input, struct bytes signature);

#endif
