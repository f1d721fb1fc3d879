/* A deliberate leak, linked into the engine: a table look-up by a byte that Keccak's lanes made
 * from a secret. */
#include "hash/batch.h"

void __real_cthash_batch_flush(cthash_batch *batch);

void __wrap_cthash_batch_flush(cthash_batch *batch)
{
    static volatile uint8_t table[256];
    const size_t count = batch->messages.count;
    __real_cthash_batch_flush(batch);
    if (count > 0)
        table[batch->messages.outputs[count - 1][0]]++;
}
