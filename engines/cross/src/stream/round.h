/* The algebra of one shape, a round at a time. */
#ifndef CROSS_STREAM_ROUND_H
#define CROSS_STREAM_ROUND_H

#include "work.h"

typedef struct cross_stream_round {
    size_t matrix_bytes;
    size_t key_bytes;     /* of work->key */
    size_t scratch_bytes; /* of work->scratch */
    size_t element_bytes; /* of each of work->a */

    /* Samples W and V from XOF(seed_pk). */
    void (*expand_matrices)(uint8_t *matrices, cthash_sponge *xof);
    /* Samples x from work->xof, and packs s. Needs the matrices. */
    void (*derive_syndrome)(stream_work *work, uint8_t *packed_s);
    /* Unpacks s, into `work` unless that is NULL. False if s is not canonical. */
    bool (*load_syndrome)(stream_work *work, const uint8_t *packed_s);
    /* Samples work->a from work->xof. */
    void (*challenge1)(stream_work *work);

    /* Computes cmt0 from a round's seed. */
    void (*commit)(stream_work *work, size_t round, const uint8_t *seed, uint8_t *cmt0);
    /* Leaves pack(y) at the start of work->scratch, and for the signer to open, pack(v) after it.
     */
    void (*respond)(stream_work *work, size_t round, const uint8_t *seed, bool open);
    /* Computes cmt0 from those two. False if they are not canonical. */
    bool (*check)(stream_work *work, size_t round, uint8_t *cmt0);
} cross_stream_round;

/* NULL if the build leaves the set's shape out. */
const cross_stream_round *cross_stream_round_of(const cross_params *params);

INLINE const cross_stream_round *round_of(const stream_work *work)
{
    return cross_stream_round_of(PARAMS(work));
}

#endif
