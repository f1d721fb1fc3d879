/* Key generation, and the actions on an existing key that come through it: `openssl genpkey` is the
 * one command that passes options to a provider and writes a key file. */
#ifndef PROVIDER_SCHEMES_STATEFUL_KEYGEN_H
#define PROVIDER_SCHEMES_STATEFUL_KEYGEN_H

#include "core/key.h"

#include <openssl/core.h>

extern const OSSL_PARAM stateful_keygen_options[];

bool stateful_keygen(struct key *key, const OSSL_PARAM options[]);

#endif
