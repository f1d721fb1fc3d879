/* What a back end gives the protocol: Keccak, and rounds.c compiled on its kernels (kernels.h). */
#ifndef CROSS_BACKEND_H
#define CROSS_BACKEND_H

#include "shapes.h"

enum { KECCAK_WORDS = 25, MAX_LANES = 8 };

/* Keccak states side by side: word i of lane j is words[i * lanes + j]. */
typedef struct keccak_lanes {
    _Alignas(ALIGNMENT) uint64_t words[KECCAK_WORDS * MAX_LANES];
} keccak_lanes;

/* `lanes` sponges in step. Sizes count 64-bit words, and no other byte is read or written. */
typedef struct cross_sponges {
    size_t lanes;
    /* Starts from zero and absorbs. The last block is left unpermuted, even if it is full. */
    void (*absorb)(keccak_lanes *states, size_t rate, const uint8_t *const inputs[], size_t words);
    /* Sets the final padding bit and squeezes. The input must have held the first padding bits. */
    void (*squeeze)(keccak_lanes *states, size_t rate, uint8_t *const outputs[], size_t words);
} cross_sponges;

typedef void keccak_permutation(uint64_t state[KECCAK_WORDS]);

typedef struct cross_backend {
    const char *name;
    bool (*runs_here)(void);
    keccak_permutation *permute;
    const cross_sponges *sponges;
    const struct cross_rounds *rounds[SHAPE_COUNT];
} cross_backend;

extern const cross_backend cross_backend_portable;

/* The first back end that runs, or the one that CROSS_BACKEND names; NULL if that is none. */
const cross_backend *cross_backend_select(void);

#endif
