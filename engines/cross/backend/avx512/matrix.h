/* Vector times matrix with VNNI, and one reduction for each output.
 *
 * A matrix is a grid of 64-byte cells. A cell holds 16 columns, 32 bits each: four rows of F_127 or
 * two of F_509, side by side. One instruction on the matching 32 bits of the vector then advances
 * 16 sums. Rows past the last are zero; columns past the last hold anything. */
#ifndef CROSS_AVX512_MATRIX_H
#define CROSS_AVX512_MATRIX_H

#include "kernels.h"
#include "vector.h"

#define CELLS_ACROSS(columns) CEIL_DIV((size_t)(columns), 16)
#define F127_MATRIX_BYTES(rows, columns) (CEIL_DIV((size_t)(rows), 4) * 64 * CELLS_ACROSS(columns))
#define F509_MATRIX_BYTES(rows, columns) (CEIL_DIV((size_t)(rows), 2) * 64 * CELLS_ACROSS(columns))

enum { MAX_CELLS_ACROSS = CELLS_ACROSS(MAX_MATRIX_COLUMNS) };
_Static_assert(MAX_MATRIX_ROWS * 126 * 126 < 1 << 24, "a column must fit three bytes");
_Static_assert(MAX_MATRIX_ROWS * 508 * 508 < 1 << 26, "a column must stay below 2^26");

INLINE void f127_arrange(void *matrix, const uint8_t *entries, size_t rows, size_t columns)
{
#define BYTE_OF_FOUR_ROWS(i) ((i) % 4 * 16 + (i) / 4)
#define SIXTEEN_OF_ROW(i)                                                                          \
    (row + (i) < rows ? _mm_loadu_si128((const void *)(entries + (row + (i)) * columns + column))  \
                      : _mm_setzero_si128())
    __m512i *cell = matrix;
    for (size_t row = 0; row < rows; row += 4) {
        for (size_t column = 0; column < columns; column += 16) {
            __m512i block = _mm512_zextsi128_si512(SIXTEEN_OF_ROW(0));
            block = _mm512_inserti32x4(block, SIXTEEN_OF_ROW(1), 1);
            block = _mm512_inserti32x4(block, SIXTEEN_OF_ROW(2), 2);
            block = _mm512_inserti32x4(block, SIXTEEN_OF_ROW(3), 3);
            *cell++ = _mm512_permutexvar_epi8(BYTES(BYTE_OF_FOUR_ROWS), block);
        }
    }
}

INLINE void f509_arrange(void *matrix, const uint16_t *entries, size_t rows, size_t columns)
{
#define BYTE_OF_TWO_ROWS(i) ((i) / 2 % 2 * 32 + (i) / 4 * 2 + (i) % 2)
    __m512i *cell = matrix;
    for (size_t row = 0; row < rows; row += 2) {
        for (size_t column = 0; column < columns; column += 16) {
            const uint16_t *corner = entries + row * columns + column;
            __m512i block = load_remaining(corner, 32);
            if (row + 1 < rows)
                block = _mm512_inserti64x4(block,
                                           _mm256_loadu_si256((const void *)(corner + columns)), 1);
            *cell++ = _mm512_permutexvar_epi8(BYTES(BYTE_OF_TWO_ROWS), block);
        }
    }
}

/* Advances the sums by one row of cells. */
INLINE void add_cells(__m512i *sum, const void *vector, const __m512i *cells, size_t down,
                      size_t across, bool wide)
{
    int32_t bits;
    memcpy(&bits, (const uint8_t *)vector + 4 * down, sizeof bits);
    const __m512i elements = _mm512_set1_epi32(bits);
    UNROLL
    for (size_t i = 0; i < across; i++)
        sum[i] = wide ? _mm512_dpwssd_epi32(sum[i], elements, cells[down * across + i])
                      : _mm512_dpbusd_epi32(sum[i], elements, cells[down * across + i]);
}

/* Each sum waits four or five cycles for the one before, so a narrow matrix gets two sets. */
INLINE void sum_columns(__m512i sum[MAX_CELLS_ACROSS], const void *vector, const __m512i *cells,
                        size_t height, size_t across, bool wide)
{
    __m512i other[MAX_CELLS_ACROSS];
    UNROLL
    for (size_t i = 0; i < MAX_CELLS_ACROSS; i++)
        sum[i] = other[i] = _mm512_setzero_si512();
    UNROLL_FULLY
    for (size_t down = 0; down < height; down += 2) {
        add_cells(sum, vector, cells, down, across, wide);
        if (down + 1 < height)
            add_cells(across <= 4 ? other : sum, vector, cells, down + 1, across, wide);
    }
    UNROLL
    for (size_t i = 0; i < MAX_CELLS_ACROSS; i++)
        sum[i] = _mm512_add_epi32(sum[i], other[i]);
}

/* 2^8 = 2 and 2^16 = 4, so weighing a sum's bytes leaves at most 7 * 255. */
INLINE __m512i f127_fold(__m512i sum)
{
    return _mm512_dpbusd_epi32(_mm512_setzero_si512(), sum, _mm512_set1_epi32(0x040201));
}

INLINE void f127_product(uint8_t *out, const uint8_t *vector, const void *matrix, size_t rows,
                         size_t columns, const uint8_t *addend)
{
    /* Undoes the interleaving of the two packings. */
    const __m512i order = _mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
    __m512i sum[MAX_CELLS_ACROSS];
    sum_columns(sum, vector, matrix, CEIL_DIV(rows, 4), CELLS_ACROSS(columns), false);
    UNROLL
    for (size_t first = 0; first < columns; first += 64) {
        const __m512i *four = sum + first / 16;
        const size_t left = columns - first;
        const __m512i low = f127_shrink(
            _mm512_packus_epi32(f127_fold(four[0]), left > 16 ? f127_fold(four[1]) : four[1]));
        const __m512i high =
            left <= 32 ? low
                       : f127_shrink(_mm512_packus_epi32(f127_fold(four[2]),
                                                         left > 48 ? f127_fold(four[3]) : four[3]));
        __m512i result =
            f127_finish(_mm512_permutexvar_epi32(order, _mm512_packus_epi16(low, high)));
        if (addend != NULL)
            result = f127_finish(_mm512_add_epi8(result, load_remaining(addend + first, left)));
        store(out + first, result);
    }
}

/* 2^18 = 9 and 2^9 = 3, so a sum below 2^26 folds to at most 511 + 3 * 511 + 9 * 255 = 4,339. */
INLINE __m512i f509_fold(__m512i sum)
{
    const __m512i low_bits = _mm512_set1_epi32(511);
    const __m512i middle = _mm512_and_si512(_mm512_srli_epi32(sum, 9), low_bits);
    const __m512i top =
        _mm512_and_si512(_mm512_srli_epi32(sum, 2), _mm512_set1_epi32(255 << 16)); /* bits 18.. */
    return _mm512_dpwssd_epi32(_mm512_and_si512(sum, low_bits), _mm512_or_si512(middle, top),
                               _mm512_set1_epi32(3 | 9 << 16));
}

INLINE void f509_product(uint16_t *out, const uint16_t *vector, const void *matrix, size_t rows,
                         size_t columns, const uint16_t *addend)
{
    /* Undoes the interleaving of the packing. */
    const __m512i order = _mm512_setr_epi32(0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15);
    __m512i sum[MAX_CELLS_ACROSS];
    sum_columns(sum, vector, matrix, CEIL_DIV(rows, 2), CELLS_ACROSS(columns), true);
    UNROLL
    for (size_t first = 0; first < columns; first += 32) {
        const __m512i *two = sum + first / 16;
        const __m512i second = columns - first > 16 ? f509_fold(two[1]) : two[1];
        __m512i result =
            _mm512_permutexvar_epi32(order, _mm512_packus_epi32(f509_fold(two[0]), second));
        if (addend != NULL)
            result = _mm512_add_epi16(result, load(addend + first));
        store(out + first, f509_reduce(result));
    }
}

#endif
