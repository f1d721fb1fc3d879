/* A key is empty, or filled once with checked halves. Any number of threads may then use it. */
#ifndef PROVIDER_KEY_H
#define PROVIDER_KEY_H

#include "algorithm.h"

#include <openssl/core.h>
#include <stdatomic.h>

#define KEY_HALVES_DIFFER "the private key does not match its public key"

struct bytes {
    const uint8_t *data;
    size_t length;
};

#define NO_BYTES ((struct bytes){NULL, 0})

struct key {
    const struct algorithm *algorithm;
    uint8_t *public_key; /* either half is NULL or has the algorithm's length */
    uint8_t *secret_key;
    cross_key *expanded;               /* the native engine's */
    atomic_bool verify_next_signature; /* the liboqs engine's */
};

struct key *key_new(const struct algorithm *algorithm);
void key_free(struct key *key);

/* Fills an empty key from one half or both; a half that is absent is NO_BYTES. The key stays
 * empty on failure. */
bool key_fill(struct key *key, struct bytes secret_key, struct bytes public_key);
/* Signs and verifies once. The key must have both halves. */
bool key_check_pair(struct key *key);

/* NO_BYTES if the key lacks that half. */
struct bytes key_public(const struct key *key);
struct bytes key_secret(const struct key *key);
/* Raises an error unless the key has the halves in `selection` (OSSL_KEYMGMT_SELECT_*). */
bool key_require(const struct key *key, int selection);

/* For engines. */
bool key_allocate_public(struct key *key);
bool key_allocate_secret(struct key *key);
/* Takes the public half that follows from the secret one. Fails if the key was given another. */
bool key_adopt_public(struct key *key, const uint8_t *derived);

/* Points at an octet string parameter's value; `out->data` is never NULL after success. */
bool bytes_from_param(const struct algorithm *algorithm, const OSSL_PARAM *param,
                      struct bytes *out);

#endif
