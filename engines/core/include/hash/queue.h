/* Hashes of any shape, side by side: each lane has its own rate, length and suffix, so that a long
 * serial hash rides beside many short ones at no cost. Where all have one shape, batch.h and
 * cthash_absorb_many fill the same lanes in one pass, which takes up to a quarter less time.
 *
 * A job takes the first lane that is free, and keeps it to its end. Nothing runs but in a step
 * or a dash. The queue owns nothing, so it may be dropped with jobs in it. One that saw a secret is
 * the caller's to wipe. */
#ifndef HASH_QUEUE_H
#define HASH_QUEUE_H

#include "hash/sponge.h"

/* The bytes that may be read at a block of output. Those past the rate have no meaning. */
enum { QUEUE_BLOCK_BYTES = 256 };

/* The input is `head`, then `body`, then `last`. The queue advances the pointers and counts. */
typedef struct cthash_job {
    size_t rate; /* in bytes */
    const uint8_t *head, *body;
    size_t head_words, body_words;
    uint64_t last; /* from cthash_last_word, or 0 in a job of cthash_queue_feed */
    /* NULL, or where the hash starts from. Its position is a multiple of 8. Only a feed changes it.
     */
    cthash_sponge *sponge;

    void *output;
    size_t length;
    /* NULL, or what gets the output block by block, for as long as it returns true. The two fields
     * above are then its own. */
    cthash_taker *take;

    bool pending; /* from being added until its end */
    struct cthash_job *next;
} cthash_job;

/* This names every field, or gcc clears the job first, with an instruction that is slow to start.
 */
INLINE cthash_job cthash_job_of(size_t rate, const uint8_t *body, size_t words, uint64_t last)
{
    return (cthash_job){rate, NULL, body, 0, words, last, NULL, NULL, 0, NULL, false, NULL};
}

typedef struct cthash_queue {
    keccak_states states;
    _Alignas(ALIGNMENT) uint8_t blocks[MAX_LANES][QUEUE_BLOCK_BYTES];
    const cthash_keccak *keccak;
    cthash_job *running[MAX_LANES];
    unsigned busy, absorbing;  /* a bit for each lane */
    bool has_long_blocks;      /* once a job has had a rate past SHAKE256's */
    cthash_job *waiting, *end; /* a list, and its last job unless it is empty */
    /* With AVX-512 a step is faster while four of the lanes are idle. This many more jobs may take
     * those; the rest wait for the others. The caller may set it at any time. */
    size_t slow_seats;
} cthash_queue;

INLINE void cthash_queue_init(cthash_queue *queue, const cthash_keccak *keccak)
{
    queue->keccak = keccak;
    queue->busy = queue->absorbing = 0;
    queue->has_long_blocks = false;
    queue->waiting = queue->end = NULL;
    queue->slow_seats = SIZE_MAX;
}

INLINE void cthash_queue_add(cthash_queue *queue, cthash_job *job)
{
    job->pending = true;
    job->next = NULL;
    *(queue->waiting != NULL ? &queue->end->next : &queue->waiting) = job;
    queue->end = job;
}

/* Ahead of the jobs that wait, for one that others depend on. */
INLINE void cthash_queue_add_first(cthash_queue *queue, cthash_job *job)
{
    job->pending = true;
    job->next = queue->waiting;
    if (queue->waiting == NULL)
        queue->end = job;
    queue->waiting = job;
}

/* One permutation in every lane. Firmware calls it directly, and so links it only if it uses it. */
#if __STDC_HOSTED__
INLINE void cthash_queue_step(cthash_queue *queue)
{
    queue->keccak->wide->step(queue);
}
#else
void cthash_queue_step(cthash_queue *queue);
#endif

enum { LAP_STEPS = 3 };

/* With AVX-512 this starts an idle queue faster than steps do, and elsewhere it does nothing. In
 * each lap one hash absorbs three blocks, beside three streams. Their inputs must be public.
 *
 * The first job is the hash. It has SHAKE256's rate, no head or sponge, blocks for every lap, and a
 * digest of up to eight words. The rest are the streams. They have SHAKE128's rate, a `take`, and
 * no input but one head of four words. If a lap begins one, `start` is its `take` for the first
 * three blocks, which it gets end to end. */
INLINE void cthash_queue_dash(cthash_queue *queue, size_t laps, cthash_taker *start)
{
    if (queue->keccak->wide->dash != NULL)
        queue->keccak->wide->dash(queue, laps, start);
}

INLINE void cthash_queue_wait(cthash_queue *queue, const cthash_job *jobs, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        while (jobs[i].pending)
            cthash_queue_step(queue);
    }
}

/* A feed is a job for an input that is still being written. It starts the sponge. */
INLINE void cthash_queue_start_feed(const cthash_queue *queue, cthash_job *job,
                                    cthash_sponge *sponge, size_t rate, const uint8_t *input)
{
    cthash_init(sponge, queue->keccak, rate);
    *job = cthash_job_of(rate, input, 0, 0);
    job->sponge = sponge;
}

/* Lengthens a feed's input. Its whole blocks go into the sponge when a lane is spare. */
INLINE void cthash_queue_feed(cthash_queue *queue, cthash_job *job, size_t words)
{
    job->body_words += words;
    if (!job->pending && 8 * job->body_words >= job->rate)
        cthash_queue_add(queue, job);
}

/* Brings a feed's sponge up to date; the rest of its body is the caller's to absorb. This must be
 * the last use of the queue. */
INLINE void cthash_queue_end_feed(const cthash_queue *queue, const cthash_job *job)
{
    const size_t lanes = queue->keccak->wide->lanes;
    for (size_t lane = 0; lane < lanes; lane++) {
        if (queue->busy >> lane & 1 && queue->running[lane] == job)
            keccak_copy_lane(job->sponge->state, &queue->states, lanes, lane);
    }
}

#endif
