/* The hashes and challenges that the signer and the verifier compute alike. */
#ifndef CROSS_TRANSCRIPT_H
#define CROSS_TRANSCRIPT_H

#include "derive.h"
#include "workspace.h"

/* cmt1[i] = H(seed[i] || salt, 2t - 1 + i) for the seeded rounds of a range. */
void cross_commit_to_seeds(cross_workspace *work, cross_scratch *scratch, round_range range);
/* digest_chall1 = H(H(message) || digest_cmt || salt); sets work->a from it. Both challenges are
 * derived for several operations side by side. */
void cross_challenge1(cross_workspace *const works[], const uint8_t *const digests[], size_t count);
/* Sets the seeded and the answered rounds, and the cover, from work->digest_chall2. */
void cross_challenge2_vartime(cross_workspace *const works[], size_t count);
/* Counts every round as seeded, as the signer does before that challenge. */
void cross_seed_every_round(cross_workspace *work);

#endif
