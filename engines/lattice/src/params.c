#include "params.h"

#define KEM(title, level, k_, eta_, du_, dv_)                                                      \
    {                                                                                              \
        .name = (title), .category = (level), .k = (k_), .eta = (eta_), .du = (du_), .dv = (dv_),  \
        .public_key_bytes = PACKED_BYTES(12 * (k_)) + 32,                                          \
        .secret_key_bytes = PACKED_BYTES(24 * (k_)) + 96,                                          \
        .ciphertext_bytes = PACKED_BYTES((du_) * (k_) + (dv_))                                     \
    }

#define DSA(title, level, k_, l_, eta_, tau_, omega_, lambda, gamma1_bits, steps, w1_bits)         \
    {                                                                                              \
        .name = (title), .category = (level), .k = (k_), .l = (l_), .eta = (eta_), .tau = (tau_),  \
        .omega = (omega_), .challenge_bytes = (lambda) / 4, .eta_bits = 2 + (eta_) / 2,            \
        .mask_bits = (gamma1_bits) + 1, .beta = (tau_) * (eta_), .gamma1 = 1 << (gamma1_bits),     \
        .rounding = DSA_ROUNDING(steps, w1_bits),                                                  \
        .public_key_bytes = 32 + PACKED_BYTES(T1_BITS * (k_)),                                     \
        .secret_key_bytes =                                                                        \
            128 + PACKED_BYTES((2 + (eta_) / 2) * ((k_) + (l_)) + DROPPED_BITS * (k_)),            \
        .signature_bytes =                                                                         \
            (lambda) / 4 + PACKED_BYTES(((gamma1_bits) + 1) * (l_)) + (omega_) + (k_)              \
    }

const lattice_params lattice_sets[SET_COUNT] = {
    KEM("ML-KEM-512", 1, 2, 3, 10, 4),
    KEM("ML-KEM-768", 3, 3, 2, 10, 4),
    KEM("ML-KEM-1024", 5, 4, 2, 11, 5),
    DSA("ML-DSA-44", 2, 4, 4, 2, 39, 80, 128, 17, 44, 6),
    DSA("ML-DSA-65", 3, 6, 5, 4, 49, 55, 192, 19, 16, 4),
    DSA("ML-DSA-87", 5, 8, 7, 2, 60, 75, 256, 19, 16, 4),
};
