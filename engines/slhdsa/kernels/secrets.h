/* Where secrets begin, and where they become public. */
#ifndef SLHDSA_KERNEL_SECRETS_H
#define SLHDSA_KERNEL_SECRETS_H

#include "nodes.h"

INLINE bool is_masked(const slhdsa_hasher *hasher)
{
    return SHARES == 2 && hasher->masks != NULL;
}

/* PRF, which is F on SK.seed. */
static void derive_secret(const slhdsa_hasher *hasher, secret *value, const address *at,
                          size_t used)
{
    load_every_lane(&value->shares[0], hasher->secret, node_words(hasher));
    if (is_masked(hasher))
        load_every_lane(&value->shares[SHARES - 1], hasher->secret + 2 * hasher->params->n,
                        node_words(hasher));
    hash_secret_chain(hasher, value, at, 1, used);
}

/* For a value that may be public in every lane. */
INLINE const node *reveal(const slhdsa_hasher *hasher, secret *value)
{
    for (size_t i = 0; is_masked(hasher) && i < node_words(hasher); i++)
        value->shares[0].words[i] ^= value->shares[SHARES - 1].words[i];
    return &value->shares[0];
}

/* The other lanes stay masked. */
static void reveal_lane(const slhdsa_hasher *hasher, uint8_t *bytes, const secret *value,
                        size_t lane)
{
    for (size_t i = 0; i < node_words(hasher); i++)
        store_word(bytes + i * WORD_BYTES,
                   value->shares[0].words[i][lane] ^
                       (is_masked(hasher) ? value->shares[SHARES - 1].words[i][lane] : 0));
}

#endif
