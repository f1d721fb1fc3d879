#ifndef SLHDSA_KEY_H
#define SLHDSA_KEY_H

#include "cache.h"
#include "engine/options.h"

struct slhdsa_key {
    slhdsa_hasher hasher; /* without masks, which each task adds to a copy */
    engine_options options;
    uint8_t public_key[2 * MAX_N];
    uint8_t *secret;     /* NULL for a public key */
    slhdsa_cache *cache; /* the part that signing changes */
    slhdsa_cache cache_itself;
};

/* `length` is that of a public key or, with `secret`, of a seed or a secret key. The options are
 * settled. */
slhdsa_status slhdsa_key_load(slhdsa_key **result, const slhdsa_set *set, const uint8_t *bytes,
                              size_t length, bool secret, const engine_options *options,
                              const engine_backend *backend);
/* For arguments that have been checked. */
slhdsa_status slhdsa_sign_checked(const slhdsa_key *key, uint8_t *signature,
                                  const engine_message *message, const uint8_t *randomness);

#endif
