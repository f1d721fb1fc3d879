/* ML-KEM (FIPS 203). */
#ifndef LATTICE_MLKEM_H
#define LATTICE_MLKEM_H

#include "key.h"

enum { MAX_CIPHERTEXT_BYTES = 1568 };

typedef struct mlkem_secret {
    uint8_t z[SEED_BYTES];
    /* Key generation hashes as much of ek as spare lanes allow, and leaves the rest for later. */
    cthash_sponge begun;
    size_t begun_bytes;
    kem_poly s[]; /* transformed */
} mlkem_secret;

INLINE size_t mlkem_secret_bytes(const lattice_params *params)
{
    return sizeof(mlkem_secret) + params->k * sizeof(kem_poly);
}

/* The rows of the transposed matrix, and then t. */
INLINE size_t mlkem_rows_bytes(const lattice_params *params)
{
    return (params->k + 1) * params->k * sizeof(kem_poly);
}

/* The modulus check. */
bool mlkem_check_public(const lattice_params *params, const kem_kernels *kem, const uint8_t *ek);
/* `seed` is d, then z. */
void mlkem_generate(lattice_key *key, const uint8_t *seed);
/* Makes the modulus check, on s too, and the hash check. */
bool mlkem_load(lattice_key *key, const uint8_t *dk);
void mlkem_export(lattice_key *key, uint8_t *dk);
void mlkem_encapsulate(lattice_key *key, uint8_t *ciphertext, uint8_t *shared, const uint8_t *m);
void mlkem_decapsulate(lattice_key *key, uint8_t *shared, const uint8_t *ciphertext);

#endif
