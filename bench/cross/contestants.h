/* The ways to run one operation of one CROSS set. */
#ifndef BENCH_CROSS_CONTESTANTS_H
#define BENCH_CROSS_CONTESTANTS_H

#include "bench.h"
#include "cross.h"

/* One key pair and a valid signature, which every implementation of a set works on. */
typedef struct fixture {
    const cross_set *set;
    uint8_t secret_key[CROSS_MAX_SECRET_KEY_BYTES];
    uint8_t public_key[CROSS_MAX_PUBLIC_KEY_BYTES];
    uint8_t signature[CROSS_MAX_SIGNATURE_BYTES];
    uint8_t output[CROSS_MAX_SIGNATURE_BYTES];
} fixture;

/* The caller names each contestant, and frees its context. Ours take the selected back end. */

/* engine.c */
contestant packed_contestant(fixture *input, operation task);
contestant expanded_contestant(fixture *input, operation task);
void digest_message(const cross_set *set, uint8_t *digest);

/* prepared.c and batch.c */
contestant prepared_contestant(fixture *input);
contestant batch_contestant(fixture *input, operation task);

/* provider.c: with a key that is imported for each call, and with one that stays. */
contestant evp_contestant(fixture *input, operation task, OSSL_LIB_CTX *library);
contestant loaded_contestant(fixture *input, operation task, OSSL_LIB_CTX *library);

/* liboqs.c. `library` is a path for dlopen, or NULL for the liboqs that is linked in. */
contestant liboqs_contestant(fixture *input, operation task, const char *library);

/* internals.c */
typedef struct tally {
    size_t serial;  /* permutations that each need the one before */
    size_t batched; /* those that can run side by side */
} tally;

tally count_permutations(fixture *input, operation task);
contestant floor_contestant(tally needed);
/* Expands the fixture's secret key, and checks that it took the selected back end. */
cross_key *expand_key(const fixture *input);

#endif
