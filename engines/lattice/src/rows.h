/* The six parameter sets and their sizes, in a form that the preprocessor can use. */
#ifndef LATTICE_ROWS_H
#define LATTICE_ROWS_H

/* k, η1, du, dv, the category */
#define MLKEM_ROW_512 2, 3, 10, 4, 1
#define MLKEM_ROW_768 3, 2, 10, 4, 3
#define MLKEM_ROW_1024 4, 2, 11, 5, 5

#define MLKEM_PUBLIC_KEY_BYTES(k, ...) (384 * (k) + 32)
#define MLKEM_SECRET_KEY_BYTES(k, ...) (768 * (k) + 96)
#define MLKEM_CIPHERTEXT_BYTES(k, eta, du, dv, ...) (32 * ((du) * (k) + (dv)))

/* k, l, η, ω, λ, log γ1, τ, (q - 1) / 2γ2, the bits of w1, the category */
#define MLDSA_ROW_44 4, 4, 2, 80, 128, 17, 39, 44, 6, 2
#define MLDSA_ROW_65 6, 5, 4, 55, 192, 19, 49, 16, 4, 3
#define MLDSA_ROW_87 8, 7, 2, 75, 256, 19, 60, 16, 4, 5

#define MLDSA_ETA_BITS(eta) (2 + (eta) / 2)
#define MLDSA_PUBLIC_KEY_BYTES(k, ...) (32 + 320 * (k))
#define MLDSA_SECRET_KEY_BYTES(k, l, eta, ...)                                                     \
    (128 + 32 * MLDSA_ETA_BITS(eta) * ((k) + (l)) + 416 * (k))
#define MLDSA_SIGNATURE_BYTES(k, l, eta, omega, lambda, gamma1_bits, ...)                          \
    ((lambda) / 4 + 32 * ((gamma1_bits) + 1) * (l) + (omega) + (k))

#endif
