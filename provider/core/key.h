/* A key is empty, or filled once with checked halves. Any number of threads may then use it. */
#ifndef PROVIDER_CORE_KEY_H
#define PROVIDER_CORE_KEY_H

#include "core/algorithm.h"

#define KEY_HALVES_DIFFER "the private key does not match its public key"

struct key {
    const struct algorithm *algorithm;
    struct buffer public_key; /* either half is absent, or has a length that the algorithm allows */
    struct buffer secret_key;
    void *state; /* these two are the scheme's own */
    void *more_state;
    /* A scheme sets these if they depend on the key. 0 stands for the algorithm's. */
    size_t signature_bytes; /* at most */
    unsigned category;
    _Atomic bool was_exported; /* whole, as OpenSSL does to use it in another provider */
    _Atomic unsigned holders;  /* besides its owner */
};

struct halves {
    struct bytes secret_key;
    struct bytes public_key;
};

struct key *key_new(const struct algorithm *algorithm);
/* Keeps the key until one more key_free. OpenSSL may drop the copy that it made of another
 * provider's key while an operation is still using it. */
struct key *key_hold(struct key *key);
/* Holds `key` in place of `*held`. Either may be NULL. */
void key_replace(struct key **held, struct key *key);
void key_free(struct key *key);
/* A new key with those halves of `key` that are in `selection`. NULL after an error. */
struct key *key_copy(const struct key *key, int selection);
void key_empty(struct key *key);

/* Fills an empty key from one half or both; a half that is absent is NO_BYTES. The key stays
 * empty on failure. */
bool key_fill(struct key *key, struct bytes secret_key, struct bytes public_key);

/* NO_BYTES if the key lacks that half, or if `selection` does. */
struct bytes key_public(const struct key *key);
struct bytes key_secret(const struct key *key);
struct halves key_halves(const struct key *key, int selection);
size_t key_signature_bytes(const struct key *key);
unsigned key_category(const struct key *key);
/* Raises an error unless the key has the halves in `selection` (OSSL_KEYMGMT_SELECT_*). */
bool key_require(const struct key *key, int selection);

/* For schemes. */
bool key_allocate_public(struct key *key, size_t length);
/* These two wipe any secret half that the key had. */
bool key_allocate_secret(struct key *key, size_t length);
bool key_set_secret(struct key *key, struct bytes secret_key);
/* Takes the public half that follows from the secret one. Fails if the key was given another. */
bool key_adopt_public(struct key *key, struct bytes derived);
/* Signs and verifies once. The key must have both halves. */
bool key_check_by_signing(struct key *key);
/* The same for key exchange: encapsulates and decapsulates once. */
bool key_check_by_exchange(struct key *key);

#endif
