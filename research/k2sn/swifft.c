/* The portable back end, and the choice among them. */
#include "swifft_transform.h"

#include <string.h>

typedef int16_t lanes[SWIFFT_POLYNOMIALS];

#define TWIDDLE(value) {value, (value)*65536 / SWIFFT_MODULUS},
static const struct twiddle {
    int16_t value, ratio;
} twiddles[SWIFFT_DEGREE] = {EACH_TWIDDLE(TWIDDLE)};

/* `ratio` is within 1 of 2^16 value / 257, so while |high| < 2^11 the product is from -9 to 266.
 * Six layers then keep every value below 256 + 6 * 266 < 2^11. */
static void butterfly(int16_t *restrict low, int16_t *restrict high, struct twiddle twiddle)
{
    for (unsigned i = 0; i < SWIFFT_POLYNOMIALS; i++) {
        const int16_t quotient = (int16_t)(high[i] * twiddle.ratio >> 16);
        const int16_t product = (int16_t)(high[i] * twiddle.value - quotient * SWIFFT_MODULUS);
        high[i] = (int16_t)(low[i] - product);
        low[i] = (int16_t)(low[i] + product);
    }
}

void swifft_pack(uint8_t *output, const uint32_t y[SWIFFT_DEGREE])
{
    memset(output + SWIFFT_DEGREE, 0, SWIFFT_DEGREE / 8);
    for (unsigned j = 0; j < SWIFFT_DEGREE; j++) {
        output[j] = (uint8_t)y[j];
        output[SWIFFT_DEGREE + j / 8] |= (uint8_t)(y[j] >> 8 << j % 8);
    }
}

static void compress(uint8_t *output, const uint8_t *key, lanes z[SWIFFT_DEGREE])
{
    uint32_t y[SWIFFT_DEGREE];

    for (unsigned half = SWIFFT_DEGREE / 2, block = 1; half > 0; half /= 2) {
        for (unsigned start = 0; start < SWIFFT_DEGREE; start += 2 * half, block++) {
            for (unsigned k = start; k < start + half; k++)
                butterfly(z[k], z[k + half], twiddles[block]);
        }
    }
    for (unsigned position = 0; position < SWIFFT_DEGREE; position++) {
        const size_t j = point_at(position);
        const uint8_t *multipliers = key + SWIFFT_POLYNOMIALS * j;
        int32_t sum = SUM_BIAS;
        for (unsigned i = 0; i < SWIFFT_POLYNOMIALS; i++)
            sum += z[position][i] * multipliers[i];
        y[j] = (uint32_t)sum % SWIFFT_MODULUS;
    }
    swifft_pack(output, y);
}

static void binary(uint8_t *output, const uint8_t *key, const uint8_t *bits)
{
    lanes z[SWIFFT_DEGREE];

    for (unsigned byte = 0; byte < SWIFFT_DEGREE / 8; byte++) {
        lanes eight;
        for (unsigned i = 0; i < SWIFFT_POLYNOMIALS; i++)
            eight[i] = bits[SWIFFT_DEGREE / 8 * i + byte];
        for (unsigned bit = 0; bit < 8; bit++)
            for (unsigned i = 0; i < SWIFFT_POLYNOMIALS; i++)
                z[8 * byte + bit][i] = (int16_t)(eight[i] >> bit & 1);
    }
    compress(output, key, z);
}

static void general(uint8_t *output, const uint8_t *key, const uint16_t *entries)
{
    lanes z[SWIFFT_DEGREE];

    for (unsigned k = 0; k < SWIFFT_DEGREE; k++)
        for (unsigned i = 0; i < SWIFFT_POLYNOMIALS; i++)
            z[k][i] = (int16_t)entries[SWIFFT_DEGREE * i + k];
    compress(output, key, z);
}

const struct swifft *swifft_backend_at(size_t index)
{
    static const struct swifft portable = {"portable", binary, general};

#ifdef K2SN_HAVE_AVX2
    if (__builtin_cpu_supports("avx2") && index-- == 0)
        return &swifft_avx2;
#endif
    return index == 0 ? &portable : NULL;
}
