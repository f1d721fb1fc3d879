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

/* A stream wants as many blocks as its length says. */
static bool take_block(cthash_job *job, const uint8_t *block)
{
    memcpy(job->output, block, SHAKE128_RATE);
    job->output = (uint8_t *)job->output + SHAKE128_RATE;
    return --job->length > 0;
}

static bool take_lap(cthash_job *job, const uint8_t *blocks)
{
    size_t taken = 0;
    while (taken < LAP_STEPS && take_block(job, blocks + taken * SHAKE128_RATE))
        taken++;
    return taken == LAP_STEPS;
}

/* Streams may be too few for the laps or too many, and may end early or late. */
static void dash(const cthash_keccak *keccak)
{
    enum { MOST_BLOCKS = 5, SEED_BYTES = 32, DIGEST_BYTES = 32 };
    static uint8_t input[4 * ROOM], wanted[JOBS][MOST_BLOCKS * SHAKE128_RATE],
        got[JOBS][sizeof *wanted];
    const size_t laps = 1 + next_random() % 4, count = 1 + next_random() % 16;
    const size_t words = (3 * laps - 1) * SHAKE256_RATE / 8 + next_random() % 40;
    cthash_queue queue;
    cthash_job jobs[JOBS];
    cthash_sponge sponge;
    fill_random(input, sizeof input);
    memset(wanted, 0, sizeof wanted);
    memset(got, 0, sizeof got);
    cthash_queue_init(&queue, keccak);

    for (size_t n = 0; n < count; n++) {
        const uint8_t index = (uint8_t)n;
        cthash_job *job = &jobs[n];
        if (n == 0) {
            *job = cthash_job_of(SHAKE256_RATE, input + SEED_BYTES, words, 0);
            job->length = DIGEST_BYTES;
        } else {
            *job = cthash_job_of(SHAKE128_RATE, NULL, 0, 0);
            job->head = input;
            job->head_words = SEED_BYTES / 8;
            job->take = take_block;
            job->length = next_random() % 4 ? 3 : 1 + next_random() % MOST_BLOCKS;
        }
        job->last = cthash_last_word(index, 1, SHAKE_SUFFIX);
        job->output = got[n];
        cthash_queue_add(&queue, job);

        cthash_init(&sponge, keccak, job->rate);
        cthash_absorb(&sponge, n == 0 ? job->body : input, n == 0 ? 8 * words : SEED_BYTES);
        cthash_absorb(&sponge, &index, 1);
        cthash_finish(&sponge, SHAKE_SUFFIX);
        cthash_squeeze(&sponge, wanted[n], job->length * (n == 0 ? 1 : SHAKE128_RATE));
    }
    cthash_queue_dash(&queue, laps, take_lap);
    cthash_queue_wait(&queue, jobs, count);
    CHECK(memcmp(got, wanted, sizeof got) == 0);
}

int main(void)
{
    for (size_t i = 0; engine_backend_for(WORK_ARITHMETIC, i) != NULL; i++) {
        for (size_t trial = 0; trial < 300; trial++) {
            mix(engine_backend_for(WORK_ARITHMETIC, i)->keccak);
            dash(engine_backend_for(WORK_ARITHMETIC, i)->keccak);
        }
    }
}
