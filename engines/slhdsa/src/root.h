/* PK.root (FIPS 205, algorithm 18). */
#ifndef SLHDSA_ROOT_H
#define SLHDSA_ROOT_H

#include "kernels.h"

/* Leaves secrets on the stack. */
void slhdsa_grow_root(const slhdsa_hasher *hasher, uint8_t *root);
/* Whether a root that was computed is the public key's. */
bool slhdsa_is_root(const slhdsa_hasher *hasher, const uint8_t *root);

/* Checks a packed key of the `expected` length, and finds the default back end for it. */
slhdsa_status slhdsa_check_packed(const cthash_backend **backend, const uint8_t *key, size_t length,
                                  size_t expected);

#endif
