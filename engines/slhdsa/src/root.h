/* PK.root (FIPS 205, algorithm 18). */
#ifndef SLHDSA_ROOT_H
#define SLHDSA_ROOT_H

#include "kernels.h"

/* Leaves secrets on the stack. */
void slhdsa_grow_root(const slhdsa_hasher *hasher, uint8_t *root);
/* Whether a root that was computed is the public key's. */
bool slhdsa_is_root(const slhdsa_hasher *hasher, const uint8_t *root);

/* Each is the number of parts of n bytes that it has. */
typedef enum key_form { PUBLIC_KEY = 2, SEED = 3, SECRET_KEY = 4 } key_form;

/* Checks a set and a packed key, and that there is a default back end for them. */
slhdsa_status slhdsa_check_packed(const slhdsa_set *set, key_form form, const uint8_t *key,
                                  size_t length);

#endif
