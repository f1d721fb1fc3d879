/* Many XOF calls of one size, run side by side in the back end's lanes.
 *
 * After cross_batch_start, write each input at batch_input and queue it with batch_push. An output
 * is certain to be written only after cross_batch_flush. */
#ifndef CROSS_BATCH_H
#define CROSS_BATCH_H

#include "xof.h"

enum {
    BATCH_DEPTH = MAX_LANES,
    LONG_INPUTS = 4,
    BATCH_INPUT_BYTES = 288, /* the longest input, a cmt0 of 248 bytes, and room to overrun it */
};

typedef struct cross_batch {
    keccak_lanes states;
    uint8_t inputs[BATCH_DEPTH][BATCH_INPUT_BYTES];
    uint8_t *outputs[BATCH_DEPTH];
    const cross_params *params;
    const cross_backend *backend;
    size_t input_bytes;
    size_t output_bytes;
    size_t queued;
} cross_batch;

/* The queue must be empty, and `output_bytes` a multiple of 8. */
void cross_batch_start(cross_batch *batch, size_t input_bytes, size_t output_bytes);
void cross_batch_flush(cross_batch *batch);

/* Writes H of each of LONG_INPUTS inputs, whose lengths are multiples of 8 and not zero.
 * They share the lanes for as long as the shortest lasts. */
void cross_batch_hash_long(cross_batch *batch, uint8_t *digests, const uint8_t *const inputs[],
                           const size_t lengths[]);

INLINE uint8_t *batch_input(cross_batch *batch)
{
    return batch->inputs[batch->queued];
}

INLINE void batch_push(cross_batch *batch, size_t domain, uint8_t *output)
{
    uint8_t *suffix = batch_input(batch) + batch->input_bytes;
    store_le64(suffix, domain | SHAKE_FIRST_PADDING << 16);
    store_le64(suffix + 8, 0);
    batch->outputs[batch->queued++] = output;
    if (batch->queued == BATCH_DEPTH)
        cross_batch_flush(batch);
}

/* Queues XOF(seed || salt, domain), for a seed of L bytes. */
INLINE void batch_push_seed(cross_batch *batch, const uint8_t *seed, const uint8_t *salt,
                            size_t seed_bytes, size_t domain, uint8_t *output)
{
    uint8_t *input = batch_input(batch);
    /* L is 16, 24 or 32: two copies of a fixed size that may overlap beat a call to memcpy. */
    memcpy(input, seed, 16);
    memcpy(input + seed_bytes - 16, seed + seed_bytes - 16, 16);
    memcpy(input + seed_bytes, salt, 32);
    memcpy(input + 3 * seed_bytes - 32, salt + 2 * seed_bytes - 32, 32);
    batch_push(batch, domain, output);
}

#endif
