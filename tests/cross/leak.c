/* A deliberate leak, linked into the engine: a table look-up by a byte of a seed or a syndrome. */
#include "batch.h"

void __real_cross_batch_flush(cross_batch *batch);

void __wrap_cross_batch_flush(cross_batch *batch)
{
    static volatile uint8_t table[256];
    if (batch->queued > 1)
        table[batch->inputs[1][0]]++;
    __real_cross_batch_flush(batch);
}
