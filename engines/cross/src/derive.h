/* The steps of the protocol that need no workspace, and so serve the streams too.
 * Each leaves its sponge used, and the caller wipes one that saw a secret. */
#ifndef CROSS_DERIVE_H
#define CROSS_DERIVE_H

#include "xof.h"

/* Splits a secret key into seed_e and seed_pk. */
void cross_key_seeds(cthash_sponge *xof, const cross_params *params, uint8_t *seed_e,
                     uint8_t *seed_pk, const uint8_t *secret_key);
/* What cross_hedge does. It is no part of CROSS 2.2, and verifiers cannot tell that it was used. */
void cross_hedge_randomness(cthash_sponge *xof, const cross_params *params, uint8_t *randomness,
                            const uint8_t *secret_key, const uint8_t *digest);

/* digest_cmt = H(root || H(cmt1[0] || ... || cmt1[t - 1])). The sponge has absorbed every cmt1.
 * `digest_cmt` may be `root`. */
void cross_digest_cmt(cthash_sponge *cmt1_hash, const cross_params *params, uint8_t *digest_cmt,
                      const uint8_t *root);
/* digest_chall2 = H(pack(y[0]) || ... || pack(y[t - 1]) || digest_chall1). The sponge has absorbed
 * every y. */
void cross_digest_chall2(cthash_sponge *y_hash, const cross_params *params, uint8_t *digest_chall2,
                         const uint8_t *digest_chall1);

enum { SHUFFLE_SLACK = 8 };

/* The second challenge: shuffles w ones and t - w zeros into `b`. `stream` has chall2_bytes, then
 * SHUFFLE_SLACK to spare. `offsets` is scratch, with t entries. */
void cross_shuffle_vartime(const cross_params *params, bool *b, uint8_t *stream, uint16_t *offsets);

#endif
