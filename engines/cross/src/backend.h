/* What a back end gives the protocol: a Keccak, and rounds.c compiled on its kernels (kernels.h).
 */
#ifndef CROSS_BACKEND_H
#define CROSS_BACKEND_H

#include "hash/keccak.h"
#include "shapes.h"

typedef struct cross_backend {
    const char *name;
    unsigned needs; /* what the kernels need of the CPU, beyond what the Keccak does */
    const cthash_keccak *keccak;
    const struct cross_rounds *rounds[SHAPE_COUNT];
} cross_backend;

extern const cross_backend cross_backend_portable;

/* The back end of that name, or the fastest for NULL or "". NULL if it does not run here. */
const cross_backend *cross_backend_named(const char *name);
/* The one that CROSS_BACKEND named when this was first called. */
const cross_backend *cross_backend_select(void);

#endif
