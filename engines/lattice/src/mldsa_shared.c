#include "mldsa_shared.h"

void mldsa_start_matrix(const lattice_key *key, cthash_queue *queue, cthash_job *jobs)
{
    for (size_t i = 0; i < key->params->k; i++) {
        for (size_t j = 0; j < key->params->l; j++)
            queue_matrix_entry(queue, jobs++, key->public_key, i, j, key->dsa->uniform,
                               &mldsa_row(key, i)[j]);
    }
}

/* Writes tr, and what Algorithms 2 and 4 put before the message. Returns the length. */
static size_t write_prefix(uint8_t *prefix, const uint8_t *tr, const engine_message *message)
{
    static const uint8_t oid[] = {0x06, 0x09, 0x60, 0x86, 0x48, 0x01, 0x65, 0x03, 0x04, 0x02};
    size_t length = TR_BYTES;
    memcpy(prefix, tr, TR_BYTES);
    if (message->encoding == ENGINE_INTERNAL)
        return length;
    prefix[length++] = message->encoding != ENGINE_PURE;
    prefix[length++] = (uint8_t)message->context_length;
    if (message->context_length > 0)
        memcpy(prefix + length, message->context, message->context_length);
    length += message->context_length;
    if (message->encoding == ENGINE_PURE)
        return length;
    memcpy(prefix + length, oid, sizeof oid);
    prefix[length + sizeof oid] = (uint8_t)message->encoding;
    return length + sizeof oid + 1;
}

void mldsa_start_mu(cthash_sponge *sponge, const uint8_t *tr, const engine_message *message)
{
    uint8_t prefix[MAX_PREFIX_BYTES];
    cthash_absorb(sponge, prefix, write_prefix(prefix, tr, message));
}

void mldsa_start_message(const lattice_key *key, cthash_queue *queue, message_hash *hash,
                         uint8_t *mu, const engine_message *message)
{
    if (message->encoding == ENGINE_DIGEST) {
        memcpy(mu, message->bytes, MU_BYTES);
        hash->job.pending = false;
        return;
    }
    /* The queue reads whole words, so the message's first bytes may go with the prefix. */
    size_t length = write_prefix(hash->prefix, key->hash, message), left = message->length;
    const uint8_t *bytes = message->bytes;
    for (; length % 8 != 0 && left > 0; left--)
        hash->prefix[length++] = *bytes++;
    const size_t tail_bytes = (length + left) % 8;
    uint64_t tail = 0;
    for (size_t i = 1; i <= tail_bytes; i++)
        tail = tail << 8 | (left > 0 ? bytes[left - i] : hash->prefix[length - i]);

    hash->job = seeded_job(SHAKE256_RATE, hash->prefix, length, 0, 0);
    hash->job.body = bytes;
    hash->job.body_words = left / 8;
    hash->job.last = cthash_last_word(tail, tail_bytes, SHAKE_SUFFIX);
    hash->job.output = mu;
    hash->job.length = MU_BYTES;
    cthash_queue_add_first(queue, &hash->job);
}

/* A byte that is too large is overwritten by the next, so skipping it needs no branch. */
static bool take_ball(cthash_job *job, const uint8_t *block)
{
    ball *it = job->output;
    const bool first_block = job->length++ == 0;
    size_t next = it->next;
    ct_declassify(block, SHAKE256_RATE); /* c follows from a hash of a fresh w. */
    it->signs = first_block ? load_le64(block) : it->signs;
    for (size_t i = first_block ? 8 : 0; i < SHAKE256_RATE && next < N; i++) {
        const size_t place = block[i];
        it->places[next % MAX_TAU] = (uint8_t)place;
        next += place <= next;
    }
    it->next = next;
    if (next < N)
        return true;
    uint64_t signs = it->signs;
    for (size_t i = it->first; i < N; i++, signs >>= 1) {
        const size_t place = it->places[i % MAX_TAU];
        it->c.at[i] = it->c.at[place];
        it->c.at[place] = (int16_t)(1 - 2 * (signs & 1));
    }
    return false;
}

/* For take_ball, which also needs c and the job's length to be zero. */
INLINE void begin_ball(const lattice_params *params, ball *it)
{
    it->job.output = it;
    it->first = it->next = N - params->tau;
}

void mldsa_start_ball(const lattice_params *params, cthash_queue *queue, ball *it,
                      const uint8_t *challenge)
{
    it->job = seeded_job(SHAKE256_RATE, challenge, params->challenge_bytes, 0, 0);
    it->job.take = take_ball;
    begin_ball(params, it);
    cthash_wipe(it->c.at, N * sizeof *it->c.at);
    cthash_queue_add_first(queue, &it->job);
}

void mldsa_finish_feed(const cthash_queue *queue, const cthash_job *feed, uint8_t *output,
                       size_t length)
{
    cthash_queue_end_feed(queue, feed);
    cthash_absorb(feed->sponge, feed->body, 8 * feed->body_words);
    cthash_finish(feed->sponge, SHAKE_SUFFIX);
    cthash_squeeze(feed->sponge, output, length);
    ct_declassify(output, length); /* Both such hashes are of public bytes. */
}
