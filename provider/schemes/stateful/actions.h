/* What makes, divides and ends a state. Each action fills the empty `key`, or raises an error.
 *
 * Indexes leave one state, durably, before they enter another. A failure or a crash in between
 * loses them, and never leaves them in both. */
#ifndef PROVIDER_SCHEMES_STATEFUL_ACTIONS_H
#define PROVIDER_SCHEMES_STATEFUL_ACTIONS_H

#include "schemes/stateful/secret.h"

/* The options as the user wrote them; NULL where absent. */
struct request {
    const char *parameters;
    const char *state;
    const char *signatures;
    const char *tpm;
};

/* `secret` is empty for the first, and the existing key for the others. */
bool action_generate(struct key *key, struct secret *secret, const struct request *request);
/* Moves the last indexes of a key's state to a new one. */
bool action_split(struct key *key, struct secret *secret, const struct request *request);
/* Names a state that was moved. */
bool action_relocate(struct key *key, struct secret *secret, const struct request *request);
/* Writes a damaged record again from the intact one. */
bool action_repair(struct key *key, struct secret *secret, const struct request *request);
/* Empties the state for good, and frees what it has in a TPM. */
bool action_retire(struct key *key, struct secret *secret, const struct request *request);

#endif
