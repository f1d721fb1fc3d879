/* The field of 2^12 or 2^13 elements, one at a time and in slices, and polynomials over it. */
#include "internal.h"

/* Integer products of every third bit: at most five bits meet, so no carry reaches the next. */
static uint32_t carryless(uint32_t a, uint32_t b)
{
    const uint32_t third = 0x49249249;
    const uint32_t a0 = a & third, a1 = a & third << 1, a2 = a & third << 2;
    const uint32_t b0 = b & third, b1 = b & third << 1, b2 = b & third << 2;
    return ((a0 * b0 ^ a1 * b2 ^ a2 * b1) & third) | ((a0 * b1 ^ a1 * b0 ^ a2 * b2) & third << 1) |
           ((a0 * b2 ^ a1 * b1 ^ a2 * b0) & third << 2);
}

/* Modulo z^12 + z^3 + 1, or z^13 + z^4 + z^3 + z + 1. */
static element reduce(size_t m, uint32_t wide)
{
    for (unsigned pass = 0; pass < 2; pass++) {
        const uint32_t high = wide >> m;
        wide ^= high << m ^ high << 3 ^ high ^ (m == 13 ? high << 4 ^ high << 1 : 0);
    }
    return (element)wide;
}

static element times(size_t m, element a, element b)
{
    return reduce(m, carryless(a, b));
}

/* The power 2^m - 2. */
static element invert(size_t m, element value)
{
    element power = value;
    for (size_t i = 2; i < m; i++)
        power = times(m, times(m, power, power), value);
    return times(m, power, power);
}

INLINE void multiply_slices(size_t m, slice *product, const slice *a, const slice *b)
{
    uint32_t wide[2 * MCELIECE_MAX_M - 1];
    UNROLL_FULLY
    for (size_t k = 0; k < 2 * m - 1; k++) {
        uint32_t sum = 0;
        UNROLL_FULLY
        for (size_t i = 0; i < m; i++)
            sum ^= i <= k && k - i < m ? a->bit[i] & b->bit[k - i] : 0;
        wide[k] = sum;
    }
    UNROLL_FULLY
    for (size_t k = 2 * m - 2; k >= m; k--) {
        wide[k - m] ^= wide[k];
        wide[k - m + 3] ^= wide[k];
        if (m == 13) {
            wide[k - m + 1] ^= wide[k];
            wide[k - m + 4] ^= wide[k];
        }
    }
    UNROLL_FULLY
    for (size_t i = 0; i < MCELIECE_MAX_M; i++)
        product->bit[i] = i < m ? wide[i] : 0;
}

NOINLINE void mceliece_multiply(size_t m, slice *product, const slice *a, const slice *b)
{
    if (m == 12)
        multiply_slices(12, product, a, b);
    else
        multiply_slices(13, product, a, b);
}

void mceliece_evaluate(const mceliece_set *set, slice *values, const element *polynomial,
                       const slice *points)
{
    *values = (slice){0};
    for (size_t i = set->t + 1; i-- > 0;) {
        mceliece_multiply(set->m, values, values, points);
        for (size_t b = 0; b < set->m; b++)
            values->bit[b] ^= mask_of(polynomial[i] >> b);
    }
}

void mceliece_weights(const mceliece_set *set, slice *weights, const uint8_t *secret_key,
                      const slice *points)
{
    element goppa[MCELIECE_MAX_T + 1];
    for (size_t i = 0; i < set->t; i++)
        goppa[i] = (element)load_le16(secret_key + GOPPA_AT + 2 * i);
    goppa[set->t] = 1;
    slice values;
    mceliece_evaluate(set, &values, goppa, points);
    *weights = values;
    for (size_t i = 2; i < set->m; i++) {
        mceliece_multiply(set->m, weights, weights, weights);
        mceliece_multiply(set->m, weights, weights, &values);
    }
    mceliece_multiply(set->m, weights, weights, weights);
}

/* The locator is the connection polynomial reversed at degree t, since the support may hold 0. */
uint32_t mceliece_locator(const mceliece_set *set, element *locator, const element *sequence)
{
    const size_t m = set->m, t = set->t;
    element earlier[MCELIECE_MAX_T + 2] = {0, 1};
    uint32_t length = 0, earlier_miss = 1;
    memset(locator, 0, t * sizeof *locator);
    locator[t] = 1;
    for (uint32_t step = 0; step < 2 * t; step++) {
        uint32_t miss = 0;
        for (size_t i = 0; i <= MIN(step, t); i++)
            miss ^= carryless(locator[t - i], sequence[step - i]);
        miss = reduce(m, miss);
        const uint32_t grows = ~zero_mask(miss) & ~mask_of((step - 2 * length) >> 31);
        for (size_t i = t + 1; i-- > 0;) {
            const element old = locator[t - i];
            locator[t - i] = reduce(m, carryless(earlier_miss, old) ^ carryless(miss, earlier[i]));
            earlier[i + 1] = (element)blend(grows, old, earlier[i]);
        }
        earlier_miss = blend(grows, miss, earlier_miss);
        length = blend(grows, step + 1 - length, length);
    }
    return length;
}

static void multiply_in_extension(const mceliece_set *set, element *value, const element *factor,
                                  uint32_t *wide)
{
    const size_t t = set->t;
    memset(wide, 0, 2 * t * sizeof *wide);
    for (size_t i = 0; i < t; i++) {
        for (size_t j = 0; j < t; j++)
            wide[i + j] ^= carryless(value[i], factor[j]);
    }
    for (size_t i = t - 1; i-- > 0;) {
        const element high = reduce(set->m, wide[t + i]);
        wide[i] ^= carryless(high, set->constant);
        for (size_t j = 0; j < sizeof set->powers && set->powers[j] != 0; j++)
            wide[i + set->powers[j]] ^= high;
    }
    for (size_t i = 0; i < t; i++)
        value[i] = reduce(set->m, wide[i]);
}

/* It is the shortest recurrence of the constant terms of beta's powers. */
uint32_t mceliece_minimal_polynomial(const mceliece_set *set, uint8_t *goppa, const element *beta,
                                     uint32_t *work)
{
    const size_t t = set->t;
    element *terms = (element *)(work + 2 * t), *power = terms + 2 * t, *locator = power;
    memset(power, 0, t * sizeof *power);
    power[0] = 1;
    for (size_t i = 0; i < 2 * t; i++) {
        terms[i] = power[0];
        multiply_in_extension(set, power, beta, work);
    }
    const uint32_t degree = mceliece_locator(set, locator, terms);
    const element scale = invert(set->m, locator[t]);
    for (size_t i = 0; i < t; i++) {
        const element coefficient = times(set->m, locator[i], scale);
        goppa[2 * i] = (uint8_t)coefficient;
        goppa[2 * i + 1] = (uint8_t)(coefficient >> 8);
    }
    return ~zero_mask(degree ^ (uint32_t)t);
}
