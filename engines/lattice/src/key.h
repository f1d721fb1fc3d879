/* A key as the front ends see it, and what they share. They allocate nothing, and wipe what they
 * put on the stack. */
#ifndef LATTICE_KEY_H
#define LATTICE_KEY_H

#include "hash/secrets.h"
#include "params.h"

/* An operation computes the parts that the key still lacks, beside its own hashing, and marks them.
 * If none is lacking, it does not write to the key. */
typedef struct lattice_key {
    const lattice_params *params;
    const cthash_keccak *keccak;
    const kem_kernels *kem;
    const dsa_kernels *dsa;
    uint8_t *public_key; /* written only by what makes or loads a secret key */
    void *secret;        /* NULL in a public key */
    void *rows;          /* the matrix and t, transformed */
    bool has_rows, has_hash;
    uint8_t hash[64]; /* of the public key: H(ek), or tr */
} lattice_key;

/* A job that hashes a seed, and then the low `length` bytes of `index`. */
INLINE cthash_job seeded_job(size_t rate, const uint8_t *seed, size_t seed_bytes, size_t index,
                             size_t length)
{
    cthash_job job = cthash_job_of(rate, NULL, 0, cthash_last_word(index, length, SHAKE_SUFFIX));
    job.head = seed;
    job.head_words = seed_bytes / 8;
    return job;
}

/* Both schemes sample the entry in a row and a column of their matrix from the same stream. */
INLINE void queue_matrix_entry(cthash_queue *queue, cthash_job *job, const uint8_t *rho, size_t row,
                               size_t column, sampler *uniform, void *entry)
{
    *job = seeded_job(SHAKE128_RATE, rho, SEED_BYTES, column | row << 8, 2);
    job->take = uniform;
    job->output = entry;
    cthash_queue_add(queue, job);
}

/* Ones if the strings differ, and otherwise zeros. The length is a multiple of 8. */
INLINE uint64_t mask_if_different(const uint8_t *a, const uint8_t *b, size_t length)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < length; i += 8)
        bits |= load_le64(a + i) ^ load_le64(b + i);
    /* The compiler must not know that the mask has only two values, or it may branch on it. */
    static const volatile uint64_t zero = 0;
    return (0 - (((bits | (0 - bits)) >> 63) ^ zero)) ^ zero;
}

/* For a verdict that may steer a branch. Each caller says why. */
INLINE bool revealed(bool verdict)
{
    ct_declassify(&verdict, sizeof verdict);
    return verdict;
}

#endif
