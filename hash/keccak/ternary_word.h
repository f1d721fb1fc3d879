/* The word operations of permutation.h with AVX-512, at the width that VECTOR(operation) names. */
#ifndef HASH_TERNARY_WORD_H
#define HASH_TERNARY_WORD_H

#include <immintrin.h>

#include "hash/compiler.h"

/* Truth tables for vpternlogq, whose three inputs stand for these bit patterns. */
enum { A = 0xf0, B = 0xcc, C = 0xaa, CHI = A ^ (~B & C), PARITY = A ^ B ^ C };

#define word_xor3(a, b, c) VECTOR(ternarylogic_epi64)(a, b, c, PARITY)
#define word_chi(a, b, c) VECTOR(ternarylogic_epi64)(a, b, c, CHI)
#define word_theta(a, b) word_xor(a, VECTOR(rol_epi64)(b, 1))
#define word_rho(a, b, n) VECTOR(rol_epi64)(word_xor(a, b), n)
#define end_of_plane() ((void)0)

#endif
