/* Jobs of every shape, mixed in one queue, must give what a sponge gives. */
#include "hash/queue.h"

#include "../engines/check.h"
#include "engine/backend.h"

enum { JOBS = 20, ROOM = 640 };

static void mix(const cthash_keccak *keccak)
{
    static const size_t rates[] = {SHAKE128_RATE, SHAKE256_RATE, SHA3_512_RATE, 104, 144};
    static uint8_t input[3 * ROOM], wanted[JOBS][ROOM], got[JOBS][ROOM];
    cthash_queue queue;
    cthash_job jobs[JOBS], feed;
    cthash_sponge begun[JOBS], fed, sponge;
    size_t fed_words = 0;
    const size_t count = 1 + next_random() % JOBS;
    fill_random(input, sizeof input);
    memset(wanted, 0, sizeof wanted);
    memset(got, 0, sizeof got);
    cthash_queue_init(&queue, keccak);
    cthash_queue_start_feed(&queue, &feed, &fed, rates[next_random() % 5], input);

    for (size_t n = 0; n < count; n++) {
        /* Half of them are nearly alike, as the jobs of one seed are. */
        const size_t variety = next_random() % 2 ? ROOM / 8 : 2;
        const size_t tail_bytes = next_random() % 8;
        const uint8_t suffix = next_random() % 2 ? SHAKE_SUFFIX : SHA3_SUFFIX;
        const uint8_t *tail = input + n;
        cthash_job *job = &jobs[n];
        *job = cthash_job_of(rates[next_random() % variety % 5], input + ROOM + n, 0, 0);
        job->body_words = next_random() % variety;
        job->last = cthash_last_word(load_le64(tail) & ((UINT64_C(1) << 8 * tail_bytes) - 1),
                                     tail_bytes, suffix);
        job->head = input + next_random() % variety;
        job->head_words = next_random() % variety;
        job->output = got[n];
        job->length = 1 + next_random() % ROOM;

        cthash_init(&begun[n], keccak, job->rate);
        if (next_random() % 4 == 0) {
            job->sponge = &begun[n];
            cthash_absorb(&begun[n], input, 8 * (next_random() % 44));
        }
        sponge = begun[n];
        cthash_absorb(&sponge, job->head, 8 * job->head_words);
        cthash_absorb(&sponge, job->body, 8 * job->body_words);
        cthash_absorb(&sponge, tail, tail_bytes);
        cthash_finish(&sponge, suffix);
        cthash_squeeze(&sponge, wanted[n], job->length);

        (next_random() % 3 ? cthash_queue_add : cthash_queue_add_first)(&queue, job);
        const size_t words = next_random() % 12;
        cthash_queue_feed(&queue, &feed, words);
        fed_words += words;
        if (next_random() % 4 == 0)
            queue.slow_seats = next_random() % 4;
        if (next_random() % 4 == 0)
            cthash_queue_step(&queue);
    }
    cthash_queue_wait(&queue, jobs, count);
    CHECK(memcmp(got, wanted, sizeof got) == 0);

    cthash_queue_end_feed(&queue, &feed);
    cthash_absorb(&fed, feed.body, 8 * feed.body_words);
    cthash_init(&sponge, keccak, feed.rate);
    cthash_absorb(&sponge, input, 8 * fed_words);
    cthash_finish(&sponge, SHAKE_SUFFIX);
    cthash_finish(&fed, SHAKE_SUFFIX);
    CHECK(memcmp(fed.state, sponge.state, sizeof fed.state) == 0);
}

int main(void)
{
    for (size_t i = 0; engine_backend_for(WORK_ARITHMETIC, i) != NULL; i++) {
        for (size_t trial = 0; trial < 300; trial++)
            mix(engine_backend_for(WORK_ARITHMETIC, i)->keccak);
    }
}
