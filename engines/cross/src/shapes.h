/* The six shapes that the 18 parameter sets share: a field and a code.
 *
 * SHAPE_name(X) gives X(lambda, p, n, k, d, bits_e, bits_u, bits_v, bits_w). d is the length of a
 * secret exponent vector: n for R-SDP, m for R-SDP(G). The bits are the samplers' budgets. */
#ifndef CROSS_SHAPES_H
#define CROSS_SHAPES_H

#include "hash/compiler.h"

#define SHAPE_rsdp128(X) X(128, 127, 127, 76, 127, 717, 1127, 28028, 0)
#define SHAPE_rsdp192(X) X(192, 127, 187, 111, 187, 1065, 1673, 60711, 0)
#define SHAPE_rsdp256(X) X(256, 127, 251, 150, 251, 1431, 2247, 108689, 0)
#define SHAPE_rsdpg128(X) X(128, 509, 55, 36, 25, 343, 729, 6624, 5677)
#define SHAPE_rsdpg192(X) X(192, 509, 79, 48, 40, 539, 1071, 14211, 11655)
#define SHAPE_rsdpg256(X) X(256, 509, 106, 69, 48, 679, 1431, 24192, 20594)

#define EACH_SHAPE(X, isa)                                                                         \
    X(rsdp128, isa)                                                                                \
    X(rsdp192, isa) X(rsdp256, isa) X(rsdpg128, isa) X(rsdpg192, isa) X(rsdpg256, isa)

#define SHAPE_ENUMERATOR(shape, unused) SHAPE_INDEX_##shape,
typedef enum cross_shape { EACH_SHAPE(SHAPE_ENUMERATOR, ) SHAPE_COUNT } cross_shape;

#define FP_BITS_OF(p) ((p) == 127 ? 7 : 9)
#define FZ_BITS_OF(p) ((p) == 127 ? 3 : 7)
#define PACKED_BYTES(count, bits) CEIL_DIV((size_t)(count) * (bits), 8)

/* Columns of the table, and the sizes in bytes that follow from it. */
#define GET_LAMBDA(lambda, ...) (lambda)
#define GET_P(lambda, p, ...) (p)
#define GET_SEED_BYTES(lambda, ...) ((size_t)(lambda) / 8)
#define GET_RATE(lambda, ...) ((lambda) == 128 ? 168 : 136)
#define GET_S_BYTES(lambda, p, n, k, ...) PACKED_BYTES((n) - (k), FP_BITS_OF(p))
#define GET_Y_BYTES(lambda, p, n, ...) PACKED_BYTES(n, FP_BITS_OF(p))
#define GET_V_BYTES(lambda, p, n, k, d, ...) PACKED_BYTES(d, FZ_BITS_OF(p))

#endif
