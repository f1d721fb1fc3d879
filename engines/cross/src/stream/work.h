/* All that a stream keeps, in the caller's memory, and the steps that both roles take on it. */
#ifndef CROSS_STREAM_WORK_H
#define CROSS_STREAM_WORK_H

#include "derive.h"
#include "walk.h"

enum { STREAM_ALIGNMENT = 8 };

typedef struct stream_work {
    const cross_params *params;
    size_t bytes;

    uint8_t salt[MAX_DIGEST_BYTES];
    uint8_t digest_cmt[MAX_DIGEST_BYTES];
    uint8_t digest_chall1[MAX_DIGEST_BYTES];
    uint8_t digest_chall2[MAX_DIGEST_BYTES];
    cthash_sponge cmt1_hash, y_hash;
    cthash_sponge xof; /* for whichever hash ends before the next begins */
    cross_walk walk;

    const uint8_t *matrices; /* `own_matrices`, or the caller's */
    uint8_t *own_matrices;
    void *key;     /* s and lift(x) */
    void *scratch; /* of one round, or of the second challenge */
    uint8_t *a;    /* the first challenge, less one */
    bool *seeded;  /* the second */
    uint8_t *cmt0; /* by round; NULL unless the task is CROSS_STREAM_SIGN_FASTER */
} stream_work;

/* Sets `*work` to a place in `memory`, unless the status is an error. */
cross_status cross_stream_start(stream_work **work, const cross_set *set, cross_stream_task task,
                                void *memory, size_t length);

/* Points work->matrices at those of the key, after expanding them if it has none stored. */
cross_status cross_stream_load_matrices(stream_work *work, const cross_stored_key *key);

/* cmt1 = H(seed || salt, 2t - 1 + i). */
void cross_stream_cmt1(stream_work *work, size_t round, const uint8_t *seed, uint8_t *cmt1);
/* digest_chall1 = H(H(message) || digest_cmt || salt); sets work->a from it. */
void cross_stream_challenge1(stream_work *work, const uint8_t *digest);
/* Sets work->seeded from work->digest_chall2. */
void cross_stream_challenge2_vartime(stream_work *work);
/* Adds the y of a round to work->y_hash. */
void cross_stream_hash_y(stream_work *work, size_t round, const uint8_t *seed);

#endif
