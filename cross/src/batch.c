#include "batch.h"

/* The domain separator and the first padding byte. */
enum { SUFFIX_BYTES = 3 };

void cross_batch_start(cross_batch *batch, size_t input_bytes, size_t output_bytes)
{
    batch->input_bytes = input_bytes;
    batch->output_bytes = output_bytes;
}

void cross_batch_flush(cross_batch *batch)
{
    const cross_sponges *sponges = batch->backend->sponges;
    const size_t rate = batch->params->rate / 8;
    const size_t input_words = CEIL_DIV(batch->input_bytes + SUFFIX_BYTES, 8);

    for (size_t first = 0; first < batch->queued; first += sponges->lanes) {
        const uint8_t *inputs[MAX_LANES];
        uint8_t *outputs[MAX_LANES];
        for (size_t lane = 0; lane < sponges->lanes; lane++) {
            /* Spare lanes repeat the last call. */
            const size_t call = MIN(first + lane, batch->queued - 1);
            inputs[lane] = batch->inputs[call];
            outputs[lane] = batch->outputs[call];
        }
        sponges->absorb(&batch->states, rate, inputs, input_words);
        sponges->squeeze(&batch->states, rate, outputs, batch->output_bytes / 8);
    }
    batch->queued = 0;
}

void cross_batch_hash_long(cross_batch *batch, uint8_t *digests, const uint8_t *const inputs[],
                           const size_t lengths[])
{
    const cross_params *params = batch->params;
    const cross_sponges *sponges = batch->backend->sponges;
    const uint8_t *padded[MAX_LANES];
    size_t shared = lengths[0];
    for (size_t i = 0; i < MAX_LANES; i++) {
        padded[i] = inputs[i % LONG_INPUTS];
        shared = MIN(shared, lengths[i % LONG_INPUTS]);
    }

    for (size_t i = 0; i < LONG_INPUTS; i++) {
        const size_t lane = i % sponges->lanes;
        if (lane == 0)
            sponges->absorb(&batch->states, params->rate / 8, padded + i, shared / 8);

        cross_xof rest;
        cross_xof_init(&rest, params, batch->backend);
        for (size_t word = 0; word < KECCAK_WORDS; word++)
            rest.state[word] = batch->states.words[word * sponges->lanes + lane];
        rest.position = (shared - 1) % params->rate + 1;
        cross_xof_absorb(&rest, inputs[i] + shared, lengths[i] - shared);
        cross_xof_digest(&rest, digests + i * params->set.digest_bytes);
    }
}
