/* ML-DSA (FIPS 204). */
#ifndef LATTICE_MLDSA_H
#define LATTICE_MLDSA_H

#include "crosstls/engine.h"
#include "key.h"

enum { MU_BYTES = 64, TR_BYTES = MU_BYTES, T1_BYTES = PACKED_BYTES(T1_BITS) };

/* Each row of the matrix, followed by its entry of -t1 * 2^13. */
INLINE size_t mldsa_rows_bytes(const lattice_params *params)
{
    return params->k * (params->l + 1) * sizeof(dsa_poly);
}

INLINE dsa_poly *mldsa_row(const lattice_key *key, size_t i)
{
    return (dsa_poly *)key->rows + i * (key->params->l + 1);
}

/* The secret part is t0 transformed, then s1 and s2 transformed modulo KEM_Q, then the encoded key.
 * c·s1 and c·s2 are at most 196 in size, so that smaller ring gives them exactly. */
INLINE dsa_poly *mldsa_t0(const lattice_key *key)
{
    return key->secret;
}

INLINE kem_poly *mldsa_s(const lattice_key *key)
{
    return (kem_poly *)(mldsa_t0(key) + key->params->k);
}

INLINE uint8_t *mldsa_encoded(const lattice_key *key)
{
    return (uint8_t *)(mldsa_s(key) + key->params->l + key->params->k);
}

INLINE size_t mldsa_secret_bytes(const lattice_params *params)
{
    return params->k * sizeof(dsa_poly) + (params->l + params->k) * sizeof(kem_poly) +
           params->secret_key_bytes + SLACK_BYTES;
}

/* The public key needs SLACK_BYTES after it. */
void mldsa_generate(lattice_key *key, const uint8_t *xi);
/* Checks the range of s1 and s2, and that t0 and tr are those that follow from them. */
bool mldsa_load(lattice_key *key, const uint8_t *sk);
/* The message has no source. False if no attempt passed, which only a fault can cause. */
bool mldsa_sign(const lattice_key *key, uint8_t *signature, const engine_message *message,
                const uint8_t *rnd);
bool mldsa_verify(lattice_key *key, const uint8_t *signature, const engine_message *message);
/* Absorbs what comes before the message's own bytes in μ. */
void mldsa_start_mu(cthash_sponge *sponge, const uint8_t *tr, const engine_message *message);

#endif
