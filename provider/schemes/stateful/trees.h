/* The engine's signers, and the file beside a state that saves them from building their trees.
 *
 * That file holds no secret and no record of indexes, and the engine authenticates it. So whatever
 * goes wrong with it costs only time, and is no error. */
#ifndef PROVIDER_SCHEMES_STATEFUL_TREES_H
#define PROVIDER_SCHEMES_STATEFUL_TREES_H

#include "schemes/stateful/secret.h"

#define TREES_SUFFIX ".tree-cache"

/* A signer with whatever trees are stored. NULL after an error. */
stateful_signer *trees_load(const struct algorithm *algorithm, const struct secret *secret);
/* The state's lock keeps other writers away. */
void trees_store(stateful_signer *signer, const struct state_file *locked);

#endif
