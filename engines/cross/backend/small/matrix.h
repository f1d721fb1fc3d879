/* The streams' matrices. Their other kernels are the portable ones.
 *
 * Entries are stored row by row, as they are sampled: a byte each, or two with the low one first.
 * That is the least memory that needs no unpacking, and the same bytes on any CPU. */
#ifndef CROSS_SMALL_MATRIX_H
#define CROSS_SMALL_MATRIX_H

#include "kernels.h"
#include "reduce.h"

#define VECTOR_ALIGNMENT 8
#define MATRIX_ALIGNMENT 1

/* The columns that are summed at once, each in a register. The last block may run past its row. */
enum { BLOCK = 6 };
#define F127_MATRIX_BYTES(rows, columns) ((size_t)(rows) * (columns) + BLOCK - 1)
#define F509_MATRIX_BYTES(rows, columns) (2 * F127_MATRIX_BYTES(rows, columns))

_Static_assert(MAX_MATRIX_ROWS * 508 * 508 + 508 < 1 << 28, "a column must fit one reduction");

INLINE void f127_arrange(void *matrix, const uint8_t *entries, size_t rows, size_t columns)
{
    memcpy(matrix, entries, rows * columns);
}

INLINE void f509_arrange(void *matrix, const uint16_t *entries, size_t rows, size_t columns)
{
    uint8_t *bytes = matrix;
    for (size_t i = 0; i < rows * columns; i++) {
        bytes[2 * i] = (uint8_t)entries[i];
        bytes[2 * i + 1] = (uint8_t)(entries[i] >> 8);
    }
}

INLINE uint32_t f509_entry(const uint8_t *entries, size_t index)
{
    return entries[2 * index] | (uint32_t)entries[2 * index + 1] << 8;
}

INLINE void f127_product(uint8_t *out, const uint8_t *vector, const void *matrix, size_t rows,
                         size_t columns, const uint8_t *addend)
{
    for (size_t first = 0; first < columns; first += BLOCK) {
        const uint8_t *entries = (const uint8_t *)matrix + first;
        uint32_t sums[BLOCK] = {0};
        for (size_t row = 0; row < rows; row++) {
            UNROLL
            for (size_t i = 0; i < BLOCK; i++)
                sums[i] += (uint32_t)vector[row] * entries[row * columns + i];
        }
        UNROLL
        for (size_t i = 0; i < BLOCK; i++)
            out[first + i] = f127_reduce_sum(sums[i] + (addend ? addend[first + i] : 0));
    }
}

INLINE void f509_product(uint16_t *out, const uint16_t *vector, const void *matrix, size_t rows,
                         size_t columns, const uint16_t *addend)
{
    for (size_t first = 0; first < columns; first += BLOCK) {
        const uint8_t *entries = (const uint8_t *)matrix + 2 * first;
        uint32_t sums[BLOCK] = {0};
        for (size_t row = 0; row < rows; row++) {
            UNROLL
            for (size_t i = 0; i < BLOCK; i++)
                sums[i] += vector[row] * f509_entry(entries + 2 * row * columns, i);
        }
        UNROLL
        for (size_t i = 0; i < BLOCK; i++)
            out[first + i] = f509_reduce(sums[i] + (addend ? addend[first + i] : 0));
    }
}

#endif
