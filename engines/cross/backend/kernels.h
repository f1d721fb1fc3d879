/* The contract of the kernels. A back end's folder implements it in four headers, and the build
 * puts one such folder on the include path. The two for x86 share x86.h.
 *
 * Narrow elements are bytes, packed in 3 or 7 bits; wide ones have 16 bits, packed in 9. Vectors
 * have CAPACITY(count) elements, and need no alignment. Elements are fully reduced on the way in
 * and out. An output may be one of the inputs, except in the products. The input of
 * packing and an addend may be the tail of a vector, with only KERNEL_SLACK elements after it. No
 * kernel branches on an element or indexes memory by one. */
#ifndef CROSS_KERNELS_H
#define CROSS_KERNELS_H

#include "kernel_sizes.h"

/* sample.h: keeps those of the first `limit` candidates that are below q. Returns how many it kept,
 * and may stop once that is `count` or more. Which ones were rejected is not kept secret. */
INLINE size_t sample_narrow(uint8_t *out, size_t count, unsigned bits, unsigned q,
                            const uint8_t *stream, size_t limit);
INLINE size_t sample_wide(uint16_t *out, size_t count, unsigned q, const uint8_t *stream,
                          size_t limit);

/* pack.h. Packing zeroes the spare bits of the last byte. Unpacking does not reduce, and zeroes the
 * elements from `count` to PADDED(count). */
INLINE void pack_narrow(uint8_t *packed, const uint8_t *in, size_t count, unsigned bits);
INLINE void pack_wide(uint8_t *packed, const uint16_t *in, size_t count);
INLINE void unpack_narrow(uint8_t *out, const uint8_t *packed, size_t count, unsigned bits);
INLINE void unpack_wide(uint16_t *out, const uint8_t *packed, size_t count);

/* arithmetic.h, element by element: a - b mod q, for q = 7 or 127; g^e; a b; base + scalar a. */
INLINE void subtract_narrow(uint8_t *out, const uint8_t *a, const uint8_t *b, size_t count,
                            unsigned q);
INLINE void f127_exponentiate(uint8_t *out, const uint8_t *e, size_t count);
INLINE void f509_exponentiate(uint16_t *out, const uint8_t *e, size_t count);
INLINE void f127_multiply(uint8_t *out, const uint8_t *a, const uint8_t *b, size_t count);
INLINE void f509_multiply(uint16_t *out, const uint16_t *a, const uint16_t *b, size_t count);
INLINE void f127_multiply_add(uint8_t *out, const uint8_t *base, unsigned scalar, const uint8_t *a,
                              size_t count);
INLINE void f509_multiply_add(uint16_t *out, const uint16_t *base, unsigned scalar,
                              const uint16_t *a, size_t count);

/* matrix.h. `arrange` stores entries, given row by row, in the back end's own layout. Its target is
 * zeroed, aligned, and has F127_MATRIX_BYTES(rows, columns) or F509_MATRIX_BYTES(rows, columns).
 * `product` is vector times matrix, plus `addend` unless that is NULL. */
INLINE void f127_arrange(void *matrix, const uint8_t *entries, size_t rows, size_t columns);
INLINE void f509_arrange(void *matrix, const uint16_t *entries, size_t rows, size_t columns);
INLINE void f127_product(uint8_t *out, const uint8_t *vector, const void *matrix, size_t rows,
                         size_t columns, const uint8_t *addend);
INLINE void f509_product(uint16_t *out, const uint16_t *vector, const void *matrix, size_t rows,
                         size_t columns, const uint16_t *addend);

/* 16^e mod 509 as a constant expression, from the repeated squares of 16. */
enum {
    G1 = 16,
    G2 = G1 * G1 % 509,
    G4 = G2 * G2 % 509,
    G8 = G4 * G4 % 509,
    G16 = G8 * G8 % 509,
    G32 = G16 * G16 % 509,
    G64 = G32 * G32 % 509,
};
#define G_IF(e, bit) ((e) & (bit) ? (uint64_t)G##bit : 1)
#define F509_POWER(e)                                                                              \
    (G_IF(e, 1) * G_IF(e, 2) * G_IF(e, 4) * G_IF(e, 8) * G_IF(e, 16) * G_IF(e, 32) * G_IF(e, 64) % \
     509)

#include "arithmetic.h"
#include "matrix.h"
#include "pack.h"
#include "sample.h"

/* The alignment at which the kernels run fastest. */
#ifndef VECTOR_ALIGNMENT
#define VECTOR_ALIGNMENT 32
#endif
/* The alignment that a matrix must have. */
#ifndef MATRIX_ALIGNMENT
#define MATRIX_ALIGNMENT ALIGNMENT
#endif

#endif
