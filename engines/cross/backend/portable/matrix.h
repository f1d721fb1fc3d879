/* Matrices are stored by column, in 16 bits: compilers vectorise such dot products well. */
#ifndef CROSS_PORTABLE_MATRIX_H
#define CROSS_PORTABLE_MATRIX_H

#include "kernels.h"
#include "reduce.h"

#define COLUMN_LENGTH(rows) ROUND_UP((size_t)(rows), 8)
#define F127_MATRIX_BYTES(rows, columns) (COLUMN_LENGTH(rows) * (columns) * sizeof(int16_t))
#define F509_MATRIX_BYTES F127_MATRIX_BYTES

_Static_assert(MAX_MATRIX_ROWS * 508 * 508 + 508 < 1 << 28, "a column must fit one reduction");

INLINE void f127_arrange(void *matrix, const uint8_t *entries, size_t rows, size_t columns)
{
    for (size_t column = 0; column < columns; column++) {
        int16_t *target = (int16_t *)matrix + column * COLUMN_LENGTH(rows);
        for (size_t row = 0; row < rows; row++)
            target[row] = entries[row * columns + column];
    }
}

INLINE void f509_arrange(void *matrix, const uint16_t *entries, size_t rows, size_t columns)
{
    for (size_t column = 0; column < columns; column++) {
        int16_t *target = (int16_t *)matrix + column * COLUMN_LENGTH(rows);
        for (size_t row = 0; row < rows; row++)
            target[row] = (int16_t)entries[row * columns + column];
    }
}

INLINE uint32_t column_product(const int16_t *vector, const void *matrix, size_t rows,
                               size_t column)
{
    const int16_t *entries = (const int16_t *)matrix + column * COLUMN_LENGTH(rows);
    int32_t sum = 0;
    for (size_t row = 0; row < COLUMN_LENGTH(rows); row++)
        sum += vector[row] * entries[row];
    return (uint32_t)sum;
}

INLINE void f127_product(uint8_t *out, const uint8_t *vector, const void *matrix, size_t rows,
                         size_t columns, const uint8_t *addend)
{
    int16_t widened[MAX_MATRIX_ROWS];
    for (size_t row = 0; row < COLUMN_LENGTH(rows); row++)
        widened[row] = vector[row];
    for (size_t column = 0; column < columns; column++)
        out[column] = f127_reduce_sum(column_product(widened, matrix, rows, column) +
                                      (addend ? addend[column] : 0));
}

INLINE void f509_product(uint16_t *out, const uint16_t *vector, const void *matrix, size_t rows,
                         size_t columns, const uint16_t *addend)
{
    for (size_t column = 0; column < columns; column++)
        out[column] = f509_reduce(column_product((const int16_t *)vector, matrix, rows, column) +
                                  (addend ? addend[column] : 0));
}

#endif
