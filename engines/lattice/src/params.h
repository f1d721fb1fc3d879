/* The six parameter sets, in the standards' letters. */
#ifndef LATTICE_PARAMS_H
#define LATTICE_PARAMS_H

#include "../kernels/kernels.h"
#include "rows.h"

enum { SEED_BYTES = 32, SEED_WORDS = SEED_BYTES / 8, SET_COUNT = 6 };
enum { KEM_MAX_K = 4, DSA_MAX_K = 8, DSA_MAX_L = 7 };

/* Of a polynomial with so many bits to a coefficient. */
#define PACKED_BYTES(bits) ((size_t)(N / 8) * (bits))

typedef struct lattice_params {
    const char *name;
    size_t public_key_bytes, secret_key_bytes;
    size_t ciphertext_bytes, signature_bytes; /* one of them is 0 */
    size_t k;
    unsigned category;
    unsigned eta; /* ML-KEM's η1. Its η2 is always 2 */

    /* ML-KEM */
    unsigned du, dv;

    /* ML-DSA */
    size_t l, tau, omega;
    size_t challenge_bytes;       /* λ / 4 */
    unsigned eta_bits, mask_bits; /* of a packed coefficient of s1 and s2, and of y and z */
    int32_t beta, gamma1;
    dsa_rounding rounding;
} lattice_params;

/* Initialisers, from a name and a row. */
#define KEM_SET(title, ...)                                                                        \
    {                                                                                              \
        .name = (title), .public_key_bytes = MLKEM_PUBLIC_KEY_BYTES(__VA_ARGS__),                  \
        .secret_key_bytes = MLKEM_SECRET_KEY_BYTES(__VA_ARGS__),                                   \
        .ciphertext_bytes = MLKEM_CIPHERTEXT_BYTES(__VA_ARGS__), KEM_LETTERS(__VA_ARGS__)          \
    }
#define KEM_LETTERS(k_, eta_, du_, dv_, level)                                                     \
    .category = (level), .k = (k_), .eta = (eta_), .du = (du_), .dv = (dv_)

#define DSA_SET(title, ...)                                                                        \
    {                                                                                              \
        .name = (title), .public_key_bytes = MLDSA_PUBLIC_KEY_BYTES(__VA_ARGS__),                  \
        .secret_key_bytes = MLDSA_SECRET_KEY_BYTES(__VA_ARGS__),                                   \
        .signature_bytes = MLDSA_SIGNATURE_BYTES(__VA_ARGS__), DSA_LETTERS(__VA_ARGS__)            \
    }
#define DSA_LETTERS(k_, l_, eta_, omega_, lambda, gamma1_bits, tau_, steps, w1_bits, level)        \
    .category = (level), .k = (k_), .l = (l_), .eta = (eta_), .tau = (tau_), .omega = (omega_),    \
    .challenge_bytes = (lambda) / 4, .eta_bits = MLDSA_ETA_BITS(eta_),                             \
    .mask_bits = (gamma1_bits) + 1, .beta = (tau_) * (eta_), .gamma1 = 1 << (gamma1_bits),         \
    .rounding = DSA_ROUNDING(steps, w1_bits)

extern const lattice_params lattice_sets[SET_COUNT];

INLINE bool is_kem(const lattice_params *params)
{
    return params->ciphertext_bytes > 0;
}

#endif
