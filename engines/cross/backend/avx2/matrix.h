/* Vector times matrix, with one reduction for each output.
 *
 * A matrix is a grid of 32-byte cells. A cell holds eight columns, 32 bits each: four rows of F_127
 * or two of F_509, side by side. One multiply-add against the matching 32 bits of the vector then
 * advances eight sums. Rows past the last are zero; columns past the last hold anything. */
#ifndef CROSS_AVX2_MATRIX_H
#define CROSS_AVX2_MATRIX_H

#include "kernels.h"
#include "vector.h"

#define CELLS_ACROSS(columns) CEIL_DIV((size_t)(columns), 8)
#define F127_MATRIX_BYTES(rows, columns) (ROUND_UP((size_t)(rows), 8) * 8 * CELLS_ACROSS(columns))
#define F509_MATRIX_BYTES(rows, columns) (ROUND_UP((size_t)(rows), 2) * 16 * CELLS_ACROSS(columns))

/* A pass sums this many cells across, which is 32 outputs. */
enum { PASS_CELLS = 4 };

/* F_127 entries are stored in -63..63, so that four products fit a signed 16-bit lane. The bias
 * is a multiple of 127 that keeps a whole column positive. */
enum { F127_BIAS = 127 << 14 };
_Static_assert(4 * 126 * 63 <= INT16_MAX, "two maddubs results must add without overflow");
_Static_assert(MAX_MATRIX_ROWS * 126 * 63 <= F127_BIAS, "a column must stay within 0..2^22");
_Static_assert(MAX_MATRIX_ROWS * 508 * 508 < 1 << 26, "a column must stay below 2^26");

INLINE __m256i broadcast_32(const void *from)
{
    int32_t bits;
    memcpy(&bits, from, sizeof bits);
    return _mm256_set1_epi32(bits);
}

INLINE void f127_arrange(void *matrix, const uint8_t *entries, size_t rows, size_t columns)
{
    __m256i *cell = matrix;
    for (size_t row = 0; row < rows; row += 4) {
        for (size_t column = 0; column < columns; column += 8) {
            __m128i part[4];
            UNROLL
            for (size_t i = 0; i < 4; i++)
                part[i] = row + i < rows ? _mm_loadu_si64(entries + (row + i) * columns + column)
                                         : _mm_setzero_si128();
            const __m128i upper = _mm_unpacklo_epi8(part[0], part[1]);
            const __m128i lower = _mm_unpacklo_epi8(part[2], part[3]);
            const __m256i plain = _mm256_setr_m128i(_mm_unpacklo_epi16(upper, lower),
                                                    _mm_unpackhi_epi16(upper, lower));
            const __m256i large = _mm256_cmpgt_epi8(plain, _mm256_set1_epi8(63));
            *cell++ = _mm256_sub_epi8(plain, _mm256_and_si256(large, _mm256_set1_epi8(127)));
        }
    }
}

INLINE void f509_arrange(void *matrix, const uint16_t *entries, size_t rows, size_t columns)
{
    __m256i *cell = matrix;
    for (size_t row = 0; row < rows; row += 2) {
        for (size_t column = 0; column < columns; column += 8) {
            const uint16_t *corner = entries + row * columns + column;
            const __m128i upper = _mm_loadu_si128((const __m128i *)corner);
            const __m128i lower = row + 1 < rows
                                      ? _mm_loadu_si128((const __m128i *)(corner + columns))
                                      : _mm_setzero_si128();
            *cell++ = _mm256_setr_m128i(_mm_unpacklo_epi16(upper, lower),
                                        _mm_unpackhi_epi16(upper, lower));
        }
    }
}

/* Packs two vectors of 32-bit lanes into one of 16-bit lanes, in order. */
INLINE __m256i narrow_to_16(__m256i first, __m256i second)
{
    return _mm256_permute4x64_epi64(_mm256_packus_epi32(first, second), 0xd8);
}

INLINE __m256i f127_pass(const uint8_t *vector, const __m256i *cell, size_t rows, size_t across,
                         size_t width)
{
    __m256i sum[PASS_CELLS];
    UNROLL
    for (size_t i = 0; i < PASS_CELLS; i++)
        sum[i] = _mm256_set1_epi32(F127_BIAS);
    for (size_t row = 0; row < rows; row += 8, cell += 2 * across) {
        const __m256i upper = broadcast_32(vector + row);
        const __m256i lower = broadcast_32(vector + row + 4);
        UNROLL
        for (size_t i = 0; i < width; i++) {
            const __m256i fours = _mm256_add_epi16(_mm256_maddubs_epi16(upper, cell[i]),
                                                   _mm256_maddubs_epi16(lower, cell[across + i]));
            sum[i] = _mm256_add_epi32(sum[i], _mm256_madd_epi16(fours, _mm256_set1_epi16(1)));
        }
    }
    /* 2^14 = 1, so a fold leaves at most 16,383 + 255. */
    UNROLL
    for (size_t i = 0; i < PASS_CELLS; i++)
        sum[i] = _mm256_add_epi32(_mm256_and_si256(sum[i], _mm256_set1_epi32(16383)),
                                  _mm256_srli_epi32(sum[i], 14));
    const __m256i bytes = _mm256_packus_epi16(f127_shrink(_mm256_packus_epi32(sum[0], sum[1])),
                                              f127_shrink(_mm256_packus_epi32(sum[2], sum[3])));
    return f127_finish(
        _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7)));
}

INLINE void f127_product(uint8_t *out, const uint8_t *vector, const void *matrix, size_t rows,
                         size_t columns, const uint8_t *addend)
{
    const size_t across = CELLS_ACROSS(columns);
    UNROLL
    for (size_t first = 0; first < across; first += PASS_CELLS) {
        __m256i result = f127_pass(vector, (const __m256i *)matrix + first, rows, across,
                                   MIN(PASS_CELLS, across - first));
        if (addend != NULL)
            result = f127_finish(_mm256_add_epi8(result, load(addend + 8 * first)));
        store(out + 8 * first, result);
    }
}

/* 2^18 = 9 and 2^9 = 3, so a sum below 2^26 folds to at most 511 + 3 * 511 + 9 * 255 = 4,339. */
INLINE __m256i f509_fold(__m256i sum)
{
    const __m256i low_bits = _mm256_set1_epi32(511);
    const __m256i middle = _mm256_and_si256(_mm256_srli_epi32(sum, 9), low_bits);
    const __m256i top =
        _mm256_and_si256(_mm256_srli_epi32(sum, 2), _mm256_set1_epi32(255 << 16)); /* bits 18.. */
    return _mm256_add_epi32(
        _mm256_and_si256(sum, low_bits),
        _mm256_madd_epi16(_mm256_or_si256(middle, top), _mm256_set1_epi32(3 | 9 << 16)));
}

INLINE void f509_product(uint16_t *out, const uint16_t *vector, const void *matrix, size_t rows,
                         size_t columns, const uint16_t *addend)
{
    const size_t across = CELLS_ACROSS(columns);
    UNROLL
    for (size_t first = 0; first < across; first += PASS_CELLS) {
        const size_t width = MIN(PASS_CELLS, across - first);
        const __m256i *cell = (const __m256i *)matrix + first;
        __m256i sum[PASS_CELLS] = {0};
        for (size_t row = 0; row < rows; row += 2, cell += across) {
            const __m256i pair = broadcast_32(vector + row);
            UNROLL
            for (size_t i = 0; i < width; i++)
                sum[i] = _mm256_add_epi32(sum[i], _mm256_madd_epi16(pair, cell[i]));
        }
        UNROLL
        for (size_t i = 0; i < width; i += 2) {
            __m256i result = narrow_to_16(f509_fold(sum[i]), f509_fold(sum[i + 1]));
            if (addend != NULL)
                result = _mm256_add_epi16(result, load(addend + 8 * (first + i)));
            store(out + 8 * (first + i), f509_reduce(result));
        }
    }
}

#endif
