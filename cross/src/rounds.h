/* The algebra of one shape on one back end. Each call runs a whole phase of the protocol, so that
 * rounds share the Keccak lanes and every vector length is a constant. */
#ifndef CROSS_ROUNDS_H
#define CROSS_ROUNDS_H

#include "kernel_sizes.h"
#include "workspace.h"

typedef struct cross_rounds {
    size_t key_bytes;   /* of key->algebra */
    size_t tile_bytes;  /* of work->tile */
    size_t round_bytes; /* of work->vectors, for each round */

    /* Samples W and V. False if there is no memory. */
    bool (*expand_matrices)(cross_key *key, const uint8_t *seed_pk);
    /* Samples x, and computes and packs s. Needs the matrices. */
    void (*derive_syndrome)(cross_key *key, const uint8_t *seed_e, uint8_t *packed_s);
    /* Unpacks s, into `key` unless that is NULL. False if s is not canonical. */
    bool (*load_syndrome)(cross_key *key, const uint8_t *packed_s);

    /* Sets work->a. */
    void (*challenge1)(cross_workspace *work, const uint8_t *digest_chall1);

    /* Signer: expands every round's seed, and computes its cmt0. */
    void (*commit)(cross_workspace *work);
    /* Signer: absorbs pack(y) of every round. */
    void (*respond)(cross_workspace *work, cross_xof *transcript);
    /* Signer: writes pack(y) || pack(v) of every answered round. */
    void (*open)(cross_workspace *work, uint8_t *responses);

    /* Verifier: writes work->y of the seeded rounds, and garbage to that of the answered ones. */
    void (*replay)(cross_workspace *work);
    /* Verifier: computes cmt0 of the answered rounds. False if a y or v is not canonical. */
    bool (*check)(cross_workspace *work, const uint8_t *responses);
} cross_rounds;

#endif
