/* The constants of the transforms. Each w is within ±q/2, and has beside it the quotient that
 * reduce.h multiplies with: w * 2^15 / KEM_Q rounded, or w * 2^32 / DSA_Q rounded to even. */
#ifndef LATTICE_TWIDDLES_H
#define LATTICE_TWIDDLES_H

#include "kernels.h"

/* For AVX-512, the last layer's entries are followed by those of the three before it, last first.
 * There each 8, then 4, then 2 entries are repeated to fill a vector. Loads pass the end by one. */
#ifdef CTHASH_HAVE_AVX512
#define TABLE(name, blocks) _Alignas(ALIGNMENT) const int32_t name[2][(blocks) / 2 * 5 + 16]
#else
#define TABLE(name, blocks) const int32_t name[2][(blocks) + 1]
#endif

/* Entry m is for the m-th block of the standards' NTT, from 1. ML-KEM's have the same 16 bits in
 * both halves, since its pairs of coefficients move as one. An inverse has its final scale in entry
 * 0, and also in entry 1 as a factor. */
extern TABLE(lattice_kem_forward, N / 2);
extern TABLE(lattice_kem_inverse, N / 2);
extern TABLE(lattice_dsa_forward, N);
extern TABLE(lattice_dsa_inverse, N);

/* 2^16 and γ * 2^16, for each pair. */
extern const kem_poly lattice_kem_gammas[2];

#define TIMES(a, b, q) ((int64_t)(a) * (b) % (q))
#define CENTRED(x, q) (((x) + (q) / 2) % (q) - (q) / 2)
#define QUOTIENT(w, one, q) ((((w) + (int64_t)(q)) * (one) + (q) / 2) / (q) - (one))
#define KEM_QUOTIENT(w) QUOTIENT(w, 1 << 15, KEM_Q)
#define DSA_QUOTIENT(w) (2 * QUOTIENT(w, INT64_C(1) << 31, DSA_Q))

enum { KEM_MONTGOMERY = CENTRED(1 << 16, KEM_Q) };
/* 1 / q, modulo 2^16 and 2^32. */
enum { KEM_Q_INVERSE = -3327, DSA_Q_INVERSE = 58728449 };

#endif
