/* An expanded key. */
#ifndef CROSS_KEY_H
#define CROSS_KEY_H

#include "backend.h"
#include "engine/options.h"
#include "kernel_sizes.h"
#include "params.h"

/* All of a key that is secret. It needs no alignment, since the caller may supply its memory. */
typedef struct secret_part {
    uint8_t lifted_x[CAPACITY(MAX_CODE_LENGTH)];
    uint8_t secret_key[CROSS_MAX_SECRET_KEY_BYTES];
} secret_part;

struct cross_key {
    secret_part own_secret; /* unused if the caller supplies memory */
    secret_part *secret;    /* NULL in a public key */
    const cross_params *params;
    const engine_backend *backend;
    const struct cross_rounds *rounds;
    engine_options options;
    uint8_t public_key[CROSS_MAX_PUBLIC_KEY_BYTES];
    /* The matrices and the syndrome, in the form that `rounds` computes with. */
    _Alignas(ALIGNMENT) uint8_t algebra[];
};

/* Expands a packed key of the right length, with settled options. `*key` is NULL after an error. */
cross_status cross_key_load(cross_key **key, const cross_set *set, const uint8_t *packed,
                            bool secret, const engine_options *options,
                            const engine_backend *backend);

#endif
