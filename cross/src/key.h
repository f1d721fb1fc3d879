/* An expanded key. */
#ifndef CROSS_KEY_H
#define CROSS_KEY_H

#include "backend.h"
#include "params.h"

struct cross_key {
    const cross_params *params;
    const cross_backend *backend;
    const struct cross_rounds *rounds;
    bool has_secret;
    uint8_t secret_key[CROSS_MAX_SECRET_KEY_BYTES];
    uint8_t public_key[CROSS_MAX_PUBLIC_KEY_BYTES];
    /* The matrices and vectors, in the form that `rounds` computes with. */
    _Alignas(ALIGNMENT) uint8_t algebra[];
};

#endif
