/* The algebra of one shape on one back end. Each call covers a range of rounds, so that they share
 * the Keccak lanes and every vector length is a constant. It writes only to its scratch and to what
 * belongs to those rounds, so calls on different ranges may run at once. */
#ifndef CROSS_ROUNDS_H
#define CROSS_ROUNDS_H

#include "kernel_sizes.h"
#include "workspace.h"

typedef struct cross_rounds {
    size_t key_bytes;    /* of key->algebra */
    size_t tile_bytes;   /* of scratch->tile */
    size_t vector_bytes; /* of the u' and lift(x') that the signer keeps for each round */

    /* Samples W and V. False if there is no memory. */
    bool (*expand_matrices)(cross_key *key, const uint8_t *seed_pk);
    /* Samples x, and computes and packs s. Needs the matrices. */
    void (*derive_syndrome)(cross_key *key, const uint8_t *seed_e, uint8_t *packed_s);
    /* Unpacks s, into `key` unless that is NULL. False if s is not canonical. */
    bool (*load_syndrome)(cross_key *key, const uint8_t *packed_s);

    /* Sets work->a from work->stream. */
    void (*challenge1)(cross_workspace *work);

    /* Signer: expands the seed of each round of a piece, and computes its cmt0. */
    void (*commit)(cross_workspace *work, cross_scratch *scratch, round_range piece);
    /* Signer: replaces u' by pack(y) in each round of a piece. */
    void (*respond)(cross_workspace *work, cross_scratch *scratch, round_range piece);
    /* Signer: writes pack(y) || pack(v) of each answered round to its place in `responses`. */
    void (*open)(cross_workspace *work, cross_scratch *scratch, round_range range,
                 uint8_t *responses);

    /* Verifier: writes pack(y) of the seeded rounds, and garbage to that of the answered ones. */
    void (*replay)(cross_workspace *work, cross_scratch *scratch, round_range range);
    /* Verifier: computes cmt0 of the answered rounds. False if a y or v is not canonical. */
    bool (*check)(cross_workspace *work, cross_scratch *scratch, round_range range,
                  const uint8_t *responses);
} cross_rounds;

#endif
