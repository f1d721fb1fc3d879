/* The hashes and challenges that the signer and the verifier compute alike. */
#ifndef CROSS_TRANSCRIPT_H
#define CROSS_TRANSCRIPT_H

#include "workspace.h"

/* cmt1[i] = H(seed[i] || salt, 2t - 1 + i) for the rounds of work->seeded. */
void cross_commit_to_seeds(cross_workspace *work);
/* digest_cmt = H(root of cmt0 || H(cmt1[0] || ... || cmt1[t - 1])). */
void cross_digest_cmt(cross_workspace *work, uint8_t *digest_cmt);
/* digest_chall1 = H(H(message) || digest_cmt || salt); sets work->a from it. */
void cross_challenge1(cross_workspace *work, uint8_t *digest_chall1, const uint8_t *digest_message,
                      const uint8_t *digest_cmt);
/* Sets work->seeded, work->answered and the cover. */
void cross_challenge2_vartime(cross_workspace *work, const uint8_t *digest_chall2);

#endif
