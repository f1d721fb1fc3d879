/* `precompute = N`: a private key's reserve of commitments, which one thread refills for all keys.
 *
 * Filling starts at a key's first signature in each process. libcross sees to it that a commitment
 * is finished at most once, and that a forked child finds every one empty. */
#ifndef PROVIDER_SCHEMES_CROSS_RESERVE_H
#define PROVIDER_SCHEMES_CROSS_RESERVE_H

#include <cross.h>
#include <stdbool.h>

struct reserve;

/* NULL if there is no memory. `key` must outlive the reserve. */
struct reserve *reserve_new(const cross_key *key, size_t count);
/* Waits if one of its commitments is being made. NULL is allowed. */
void reserve_free(struct reserve *reserve);

/* Signs with a commitment if one is ready, and asks for more. Never waits for one. The next ones
 * are made from `randomness`, of CROSS_MAX_RANDOMNESS_BYTES, and from the system's. */
bool reserve_sign(struct reserve *reserve, uint8_t *signature, const uint8_t *digest,
                  const uint8_t *randomness);

#endif
