/* A stateful private key, which never changes. docs/formats.md gives its bytes. */
#ifndef PROVIDER_SCHEMES_STATEFUL_SECRET_H
#define PROVIDER_SCHEMES_STATEFUL_SECRET_H

#include "core/key.h"
#include "schemes/stateful/state_file.h"

#include <stateful.h>

enum { SECRET_MAX_BYTES = 2048 };

struct secret {
    stateful_params params;
    struct bytes seed; /* these two point into the bytes that were read */
    struct bytes public_key;
    uint8_t id[CHECKSUM_BYTES]; /* a hash of the three above: all shares of a key have the same */
    char state_path[STATE_PATH_ROOM];
};

/* Which of the engine's schemes a row is. */
stateful_scheme scheme_of(const struct algorithm *algorithm);
/* Raises an error for any status but STATEFUL_OK. */
bool engine_succeeded(const struct algorithm *algorithm, int reason, stateful_status status);

bool secret_read(struct secret *secret, const struct algorithm *algorithm, struct bytes encoding);
/* Gives an empty key both halves, and sets `secret->id`. */
bool secret_write(struct secret *secret, struct key *key);

#endif
