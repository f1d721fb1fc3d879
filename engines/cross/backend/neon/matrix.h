/* Vector times matrix, with one reduction for each output. Matrices are stored by row, and rows are
 * padded with zeros to 16 entries. */
#ifndef CROSS_NEON_MATRIX_H
#define CROSS_NEON_MATRIX_H

#include "kernels.h"
#include "vector.h"

#define ROW_LENGTH(columns) ROUND_UP((size_t)(columns), 16)
#define F127_MATRIX_BYTES(rows, columns) (ROUND_UP((size_t)(rows), 4) * ROW_LENGTH(columns))
#define F509_MATRIX_BYTES(rows, columns) (ROW_LENGTH(columns) * (rows) * sizeof(uint16_t))

_Static_assert(4 * 126 * 126 <= UINT16_MAX, "four rows of F_127 must fit a 16-bit lane");
_Static_assert(MAX_MATRIX_ROWS * 126 * 126 + 126 < 1 << 22, "a column must stay below 2^22");
_Static_assert(MAX_MATRIX_ROWS * 508 * 508 + 508 < 1 << 26, "a column must stay below 2^26");

INLINE void f127_arrange(void *matrix, const uint8_t *entries, size_t rows, size_t columns)
{
    for (size_t row = 0; row < rows; row++)
        memcpy((uint8_t *)matrix + row * ROW_LENGTH(columns), entries + row * columns, columns);
}

INLINE void f509_arrange(void *matrix, const uint16_t *entries, size_t rows, size_t columns)
{
    for (size_t row = 0; row < rows; row++)
        memcpy((uint16_t *)matrix + row * ROW_LENGTH(columns), entries + row * columns,
               columns * sizeof *entries);
}

/* 2^7 = 1 and 2^14 = 1, so sums below 2^22 fold to at most 127 + 127 + 255. */
INLINE uint16x8_t f127_fold(uint32x4_t low, uint32x4_t high)
{
    const uint16x8_t mask = vdupq_n_u16(127);
    const uint16x8_t bottom = vmovn_high_u32(vmovn_u32(low), high);
    const uint16x8_t top = vshrn_high_n_u32(vshrn_n_u32(low, 14), high, 14);
    return vaddq_u16(vaddq_u16(vandq_u16(bottom, mask), vandq_u16(vshrq_n_u16(bottom, 7), mask)),
                     top);
}

INLINE void f127_product(uint8_t *out, const uint8_t *vector, const void *matrix, size_t rows,
                         size_t columns, const uint8_t *addend)
{
    for (size_t column = 0; column < columns; column += 16) {
        const uint8_t *entries = (const uint8_t *)matrix + column;
        uint32x4_t sum[4] = {0};
        for (size_t first = 0; first < rows; first += 4) {
            uint16x8_t low = vdupq_n_u16(0);
            uint16x8_t high = low;
            UNROLL
            for (size_t row = first; row < first + 4; row++) {
                const uint8x16_t a = vld1q_u8(entries + row * ROW_LENGTH(columns));
                const uint8x16_t b = vdupq_n_u8(vector[row]);
                low = vmlal_u8(low, vget_low_u8(a), vget_low_u8(b));
                high = vmlal_high_u8(high, a, b);
            }
            sum[0] = vaddw_u16(sum[0], vget_low_u16(low));
            sum[1] = vaddw_high_u16(sum[1], low);
            sum[2] = vaddw_u16(sum[2], vget_low_u16(high));
            sum[3] = vaddw_high_u16(sum[3], high);
        }
        const uint8x16_t base = addend ? vld1q_u8(addend + column) : vdupq_n_u8(0);
        vst1q_u8(out + column, f127_reduce(vaddw_u8(f127_fold(sum[0], sum[1]), vget_low_u8(base)),
                                           vaddw_high_u8(f127_fold(sum[2], sum[3]), base)));
    }
}

INLINE void f509_product(uint16_t *out, const uint16_t *vector, const void *matrix, size_t rows,
                         size_t columns, const uint16_t *addend)
{
    for (size_t column = 0; column < columns; column += 8) {
        const uint16_t *entries = (const uint16_t *)matrix + column;
        const uint16x8_t base = addend ? vld1q_u16(addend + column) : vdupq_n_u16(0);
        uint32x4_t low = vmovl_u16(vget_low_u16(base));
        uint32x4_t high = vmovl_high_u16(base);
        for (size_t row = 0; row < rows; row++) {
            const uint16x8_t a = vld1q_u16(entries + row * ROW_LENGTH(columns));
            low = vmlal_n_u16(low, vget_low_u16(a), vector[row]);
            high = vmlal_high_n_u16(high, a, vector[row]);
        }
        vst1q_u16(out + column, f509_reduce(low, high));
    }
}

#endif
