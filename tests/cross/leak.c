/* A deliberate leak, linked into the engine: a table look-up by a byte of a secret. LEAK says
 * which.
 *
 *   seed      a round's seed, which has been through the Keccak lanes
 *   response  a y, which has been through the samplers, the arithmetic and the packing too
 *   stream    the same, in a stream */
#include <stdlib.h>

#include "hash/batch.h"
#include "hash/sponge.h"
#include "stream/work.h"

enum { DIGEST_BYTES = 32 };

static void leak(const char *kind, const uint8_t *secret)
{
    static volatile uint8_t table[256];
    const char *wanted = getenv("LEAK");
    if (wanted != NULL && strcmp(wanted, kind) == 0)
        table[*secret]++;
}

void __real_cthash_batch_flush(cthash_batch *batch);
void __real_cthash_absorb_many(cthash_feed *feeds, size_t count);
void __real_cross_stream_hash_y(stream_work *work, size_t round, const uint8_t *seed);

void __wrap_cthash_batch_flush(cthash_batch *batch)
{
    if (batch->messages.count > 0 && batch->messages.shared_words > 0 &&
        batch->messages.output_words == DIGEST_BYTES / 8)
        leak("seed", batch->messages.own[0]);
    __real_cthash_batch_flush(batch);
}

/* In CROSSrsdpg128fast, only the responses are not a whole number of digests. */
void __wrap_cthash_absorb_many(cthash_feed *feeds, size_t count)
{
    if (feeds->length % DIGEST_BYTES != 0)
        leak("response", feeds->input);
    __real_cthash_absorb_many(feeds, count);
}

void __wrap_cross_stream_hash_y(stream_work *work, size_t round, const uint8_t *seed)
{
    __real_cross_stream_hash_y(work, round, seed);
    leak("stream", work->scratch);
}
