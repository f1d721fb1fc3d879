/* A key's memory, and how threads share a key that is expanded by its first use. */
#ifndef LATTICE_NATIVE_H
#define LATTICE_NATIVE_H

#include "engine/descriptor.h"
#include "key.h"

typedef struct native_key {
    const engine_key *owner;
    void *secret_block;
    _Atomic int state;
    lattice_key key;
} native_key;

/* The key has its memory, and the owner's public key if it has no secret. NULL without memory. */
native_key *lattice_allocate(const engine_key *owner);
void lattice_free(void *native);
const kem_kernels *lattice_kem_for(const engine_backend *backend);

/* One operation's hold on a key. */
typedef struct loan {
    native_key *native;
    bool claimed;
    void *own_rows;
    lattice_key copy;
} loan;

/* No thread waits for another: while one completes the key, the others each complete a copy. Only
 * that of a public key needs memory, and is NULL without it. */
lattice_key *lattice_borrow(loan *it, const void *native);
void lattice_return(loan *it);

/* The hash of the public key, or NULL if no operation has left it yet. `native` may be NULL. */
const uint8_t *lattice_known_hash(const native_key *native);
/* Lets operations read the key at once if it lacks nothing, and otherwise the next complete it. */
void lattice_publish(native_key *native);

#endif
