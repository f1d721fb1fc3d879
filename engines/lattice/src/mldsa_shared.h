/* The hashing that ML-DSA's keys, signing and verifying share. Each function only queues jobs. */
#ifndef LATTICE_MLDSA_SHARED_H
#define LATTICE_MLDSA_SHARED_H

#include "mldsa.h"

enum { MAX_W1_BYTES = PACKED_BYTES(4 * DSA_MAX_K), MAX_CHALLENGE_BYTES = 64, MAX_TAU = 64 };
/* tr, two bytes, the context, an OID, and enough of the message to end on a whole word. */
enum { MAX_PREFIX_BYTES = TR_BYTES + 2 + ENGINE_MAX_CONTEXT_BYTES + 11 + 7 };

/* The encoded key starts with ρ, K and tr. */
enum { K_OFFSET = SEED_BYTES, TR_OFFSET = 2 * SEED_BYTES, S_OFFSET = TR_OFFSET + TR_BYTES };
enum { T0_TOP = 1 << (DROPPED_BITS - 1) };

/* So many attempts all fail with odds below 2^-256 (NIST's errata). */
enum { MAX_ATTEMPTS = 821 };

/* ExpandA, with a job for each entry, row after row. */
void mldsa_start_matrix(const lattice_key *key, cthash_queue *queue, cthash_job *jobs);

typedef struct message_hash {
    cthash_job job;
    uint8_t prefix[MAX_PREFIX_BYTES];
} message_hash;

/* μ, from a key that has its hash. */
void mldsa_start_message(const lattice_key *key, cthash_queue *queue, message_hash *hash,
                         uint8_t *mu, const engine_message *message);

typedef struct ball {
    cthash_job job;
    size_t first, next; /* of the coefficients to place */
    uint64_t signs;
    uint8_t places[MAX_TAU];
    kem_poly c;
} ball;

/* SampleInBall, ahead of the jobs that wait. */
void mldsa_start_ball(const lattice_params *params, cthash_queue *queue, ball *it,
                      const uint8_t *challenge);

/* The rest of a hash that cthash_queue_feed began. This is the last use of the queue. */
void mldsa_finish_feed(const cthash_queue *queue, const cthash_job *feed, uint8_t *output,
                       size_t length);

#endif
