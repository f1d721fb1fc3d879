#include "hash/batch.h"

void cthash_batch_init(cthash_batch *batch, const cthash_keccak *keccak, size_t rate)
{
    batch->messages = (keccak_messages){.rate = rate / 8};
    batch->keccak = keccak;
    batch->lanes = keccak->wide->lanes;
}

void cthash_batch_flush(cthash_batch *batch)
{
    keccak_messages *messages = &batch->messages;
    if (messages->count == 0)
        return;
    const keccak_lanes *lanes = keccak_lanes_for(batch->keccak, messages->count);
    for (size_t spare = messages->count; spare < lanes->lanes; spare++) {
        messages->own[spare] = messages->own[0];
        messages->last[spare] = messages->last[0];
        messages->outputs[spare] = messages->outputs[0];
    }
    lanes->hash(&batch->states, messages);
    messages->count = 0;
}
