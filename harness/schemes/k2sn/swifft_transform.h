/* What the back ends share of the number-theoretic transform over Z_257[X] / (X^64 + 1).
 *
 * Both keep one coefficient of all 16 polynomials side by side, so a butterfly has one twiddle and
 * no step moves data between lanes. The paper looks up 16 input bits at a time in a 2 MB table
 * instead, which lets a secret choose an address. */
#ifndef K2SN_SWIFFT_TRANSFORM_H
#define K2SN_SWIFFT_TRANSFORM_H

#include "swifft.h"

/* Entry m is omega = 42 to the power of m with its six bits reversed, from -128 to 128. Block b of
 * a layer that has n blocks uses entry n + b. */
static const int16_t twiddles[SWIFFT_DEGREE] = {
    1,   16,  4,   64,  2,    32,  8,   128,  -60, 68,  17,  15,  -120, -121, 34,   30,
    -35, -46, 117, 73,  -70,  -92, -23, -111, 44,  -67, -81, -11, 88,   123,  95,   -22,
    42,  -99, -89, 118, 84,   59,  79,  -21,  50,  29,  -57, 116, 100,  58,   -114, -25,
    72,  124, 31,  -18, -113, -9,  62,  -36,  49,  13,  -61, 52,  98,   26,   -122, 104};

/* After the last layer, this position holds the value at omega^(2j + 1). Returns j. */
static inline unsigned point_at(unsigned position)
{
    return (position & 1) << 5 | (position & 2) << 3 | (position & 4) << 1 | (position & 8) >> 1 |
           (position & 16) >> 3 | (position & 32) >> 5;
}

/* A multiple of 257 that makes a sum of 16 products of a key byte and an int16_t positive. */
enum { SUM_BIAS = SWIFFT_MODULUS << 19 };
_Static_assert(SUM_BIAS >= SWIFFT_POLYNOMIALS * 255 * 32768, "the bias covers any sum");

extern const struct swifft swifft_avx2;

#endif
