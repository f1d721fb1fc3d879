/* XOF(x, c) and H(x, c) of the specification, on one input of any length. */
#ifndef CROSS_XOF_H
#define CROSS_XOF_H

#include "backend.h"
#include "params.h"

enum { SHAKE_FIRST_PADDING = 0x1f };
#define SHAKE_LAST_PADDING (UINT64_C(1) << 63)

typedef struct cross_xof {
    uint64_t state[KECCAK_WORDS];
    const cross_params *params;
    keccak_permutation *permute;
    size_t position; /* bytes used of the current block; a full one is permuted on the next use */
} cross_xof;

void cross_xof_init(cross_xof *xof, const cross_params *params, const cross_backend *backend);
void cross_xof_absorb(cross_xof *xof, const uint8_t *input, size_t length);
/* Ends the input with its domain separator. */
void cross_xof_finish(cross_xof *xof, size_t domain);
void cross_xof_squeeze(cross_xof *xof, uint8_t *output, size_t length);

/* Ends the input, and writes H of it. */
void cross_xof_digest(cross_xof *xof, uint8_t *digest);
/* Opens XOF(seed, domain), for a key seed or a digest of 2L bytes. */
void cross_xof_open(cross_xof *xof, const cross_params *params, const cross_backend *backend,
                    const uint8_t *seed, size_t domain);

#endif
