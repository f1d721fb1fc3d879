/* XOF(x, c) and H(x, c) of the specification: SHAKE on x, then the two bytes of c. */
#ifndef CROSS_XOF_H
#define CROSS_XOF_H

#include "hash/batch.h"
#include "hash/sponge.h"
#include "key.h"

INLINE void xof_init(cthash_sponge *xof, const cross_key *key)
{
    cthash_init(xof, key->backend->keccak, key->params->rate);
}

/* Starts a new input, on the same Keccak. */
INLINE void xof_restart(cthash_sponge *xof)
{
    cthash_init(xof, xof->keccak, xof->rate);
}

/* Ends the input with its domain separator. */
INLINE void xof_finish(cthash_sponge *xof, size_t domain)
{
    const uint8_t separator[] = {(uint8_t)domain, (uint8_t)(domain >> 8)};
    cthash_absorb(xof, separator, sizeof separator);
    cthash_finish(xof, SHAKE_SUFFIX);
}

/* Ends the input, and writes H of it. */
INLINE void xof_digest(cthash_sponge *xof, const cross_params *params, uint8_t *digest)
{
    xof_finish(xof, DOMAIN_HASH);
    cthash_squeeze(xof, digest, params->set.digest_bytes);
}

/* Restarts as XOF(seed, domain), for a key seed or a digest of 2L bytes. */
INLINE void xof_open(cthash_sponge *xof, const cross_params *params, const uint8_t *seed,
                     size_t domain)
{
    xof_restart(xof);
    cthash_absorb(xof, seed, params->set.digest_bytes);
    xof_finish(xof, domain);
}

/* Starts a batch of XOF(seed || salt, c), for seeds of L bytes. */
INLINE void xof_start_seeds(cthash_batch *batch, size_t seed_bytes, const uint8_t *salt,
                            size_t output_bytes)
{
    cthash_batch_start(batch, seed_bytes, salt, 2 * seed_bytes, output_bytes);
}

/* Queues XOF(x, domain), for an x of whole words. */
INLINE void xof_push(cthash_batch *batch, const uint8_t *own, size_t domain, uint8_t *output)
{
    cthash_batch_push(batch, own, cthash_last_word(domain, 2, SHAKE_SUFFIX), output);
}

#endif
