/* What makes, divides, mends and ends a state. Each action fills the empty `key`, or raises an
 * error. `secret` is empty for the first, and the existing key for the others. */
#ifndef PROVIDER_SCHEMES_STATEFUL_ACTIONS_H
#define PROVIDER_SCHEMES_STATEFUL_ACTIONS_H

#include "schemes/stateful/request.h"
#include "schemes/stateful/secret.h"

/* These two are in making.c. */

bool action_generate(struct key *key, struct secret *secret, const struct request *request);
/* Moves the last indexes of a key's state to a new one. */
bool action_split(struct key *key, struct secret *secret, const struct request *request);

/* The rest are in upkeep.c. */

/* Names a state that was moved. */
bool action_relocate(struct key *key, struct secret *secret, const struct request *request);
/* Writes a damaged record again from the intact one. */
bool action_repair(struct key *key, struct secret *secret, const struct request *request);
/* Makes a lost state again from an old copy, without what its TPM or its log knows to be gone. */
bool action_recover(struct key *key, struct secret *secret, const struct request *request);
/* Gives the state's TPM a new address. */
bool action_readdress(struct key *key, struct secret *secret, const struct request *request);
/* Empties the state for good, and frees what it has in a TPM. */
bool action_retire(struct key *key, struct secret *secret, const struct request *request);

#endif
