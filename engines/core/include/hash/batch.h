/* Many short messages of one size, hashed side by side in the lanes.
 *
 * After cthash_batch_start, queue each message with cthash_batch_push. Its input must stay as it
 * is, and its output is not certain to be written, until cthash_batch_flush. A batch that saw a
 * secret is the caller's to wipe. */
#ifndef HASH_BATCH_H
#define HASH_BATCH_H

#include "hash/sponge.h"

typedef struct cthash_batch {
    keccak_states states;
    keccak_messages messages;
    const cthash_keccak *keccak;
    size_t lanes;
    cthash_feed *passenger;
} cthash_batch;

void cthash_batch_init(cthash_batch *batch, const cthash_keccak *keccak, size_t rate);
void cthash_batch_flush(cthash_batch *batch);

/* Gives a long input one lane of the batches that follow, where each of its blocks costs a fraction
 * of what it would alone. The feed has the batch's rate, and is advanced; what is left of it is the
 * caller's to absorb, after calling this again with NULL. The queue must be empty. */
void cthash_batch_carry(cthash_batch *batch, cthash_feed *feed);

/* The most messages, up to MAX_LANES, that now leave no lane idle. */
INLINE size_t cthash_batch_fit(const cthash_batch *batch)
{
    return batch->passenger ? MAX_LANES - MAX_LANES / batch->lanes : MAX_LANES;
}

/* Each message will be `own_bytes` of its own, then `shared`, then its last word. The queue must be
 * empty, and the three sizes multiples of 8. */
INLINE void cthash_batch_start(cthash_batch *batch, size_t own_bytes, const uint8_t *shared,
                               size_t shared_bytes, size_t output_bytes)
{
    batch->messages.own_words = own_bytes / 8;
    batch->messages.shared = shared;
    batch->messages.shared_words = shared_bytes / 8;
    batch->messages.output_words = output_bytes / 8;
}

INLINE void cthash_batch_push(cthash_batch *batch, const uint8_t *own, uint64_t last_word,
                              uint8_t *output)
{
    const size_t lane = batch->messages.count++;
    batch->messages.own[lane] = own;
    batch->messages.last[lane] = last_word;
    batch->messages.outputs[lane] = output;
    if (lane + 1 == batch->lanes)
        cthash_batch_flush(batch);
}

#endif
