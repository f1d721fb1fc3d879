#include "hash/batch.h"

/* With fewer lanes, losing one costs about as much as it saves. */
enum { LEAST_LANES_TO_CARRY = 4 };

void cthash_batch_init(cthash_batch *batch, const cthash_keccak *keccak, size_t rate)
{
    batch->messages = (keccak_messages){.rate = rate / 8};
    batch->keccak = keccak;
    batch->lanes = keccak->wide->lanes;
    batch->passenger = NULL;
}

void cthash_batch_carry(cthash_batch *batch, cthash_feed *feed)
{
    batch->passenger = batch->lanes >= LEAST_LANES_TO_CARRY ? feed : NULL;
    /* A passenger keeps lane 0 of the queue taken. */
    batch->messages.count = batch->passenger != NULL;
    if (batch->passenger != NULL)
        cthash_feed_block(feed);
}

static void repeat_message(keccak_messages *messages, size_t lane, size_t original)
{
    messages->own[lane] = messages->own[original];
    messages->last[lane] = messages->last[original];
    messages->outputs[lane] = messages->outputs[original];
}

/* Puts the passenger in lane 0, or lets it off if it would not last the trip. */
static void board(cthash_batch *batch)
{
    keccak_messages *messages = &batch->messages;
    cthash_feed *feed = batch->passenger;
    const size_t bytes = keccak_permutations(messages) * messages->rate * 8;
    repeat_message(messages, 0, 1);
    if (feed->length < bytes) {
        batch->passenger = NULL;
        return;
    }
    messages->passenger = feed->sponge->state;
    messages->passenger_input = feed->input;
    feed->input += bytes;
    feed->length -= bytes;
}

void cthash_batch_flush(cthash_batch *batch)
{
    keccak_messages *messages = &batch->messages;
    if (messages->count == (batch->passenger != NULL))
        return;
    if (batch->passenger != NULL)
        board(batch);
    const keccak_lanes *lanes = keccak_lanes_for(batch->keccak, messages->count);
    for (size_t spare = messages->count; spare < lanes->lanes; spare++)
        repeat_message(messages, spare, 0);
    lanes->hash(&batch->states, messages);
    messages->passenger = NULL;
    messages->count = batch->passenger != NULL;
}
