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
/* clang-format off */
#define EACH_TWIDDLE(X) \
    X(1) X(16) X(4) X(64) X(2) X(32) X(8) X(128) \
    X(-60) X(68) X(17) X(15) X(-120) X(-121) X(34) X(30) \
    X(-35) X(-46) X(117) X(73) X(-70) X(-92) X(-23) X(-111) \
    X(44) X(-67) X(-81) X(-11) X(88) X(123) X(95) X(-22) \
    X(42) X(-99) X(-89) X(118) X(84) X(59) X(79) X(-21) \
    X(50) X(29) X(-57) X(116) X(100) X(58) X(-114) X(-25) \
    X(72) X(124) X(31) X(-18) X(-113) X(-9) X(62) X(-36) \
    X(49) X(13) X(-61) X(52) X(98) X(26) X(-122) X(104)
/* clang-format on */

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
