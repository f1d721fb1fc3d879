/* For CBMC: each function proves a claim of the portable code, for every input in its range. CBMC
 * also shows that nothing overflows, shifts too far, or leaves its array. */
#include <assert.h>

#include "reduce.h"

int32_t nondet_int32(void);

static int32_t any(int32_t low, int32_t high)
{
    const int32_t value = nondet_int32();
    __CPROVER_assume(value >= low && value <= high);
    return value;
}

static int64_t size(int64_t value)
{
    return value < 0 ? -value : value;
}

void prove_kem_reduce(void)
{
    const v16 a = (v16)any(INT16_MIN, INT16_MAX);
    assert(size(kem_shrink(a)) <= 2187);
    assert(kem_reduce(a) == (a + 10 * KEM_Q) % KEM_Q);
}

void prove_kem_sums(void)
{
    /* Eight products with a prepared factor, which is a Barrett product from KEM_NTT_BOUND. */
    const int32_t most = 8 * KEM_NTT_BOUND * (KEM_Q / 2 + 1 + KEM_Q * KEM_NTT_BOUND / 65536);
    assert(size(reduce_sum(any(-most, most))) <= KEM_DOT_BOUND);
}

void prove_dsa_sums(void)
{
    const int64_t most = (7 * (int64_t)DSA_Q + DSA_NTT_BOUND) * DSA_NTT_BOUND;
    int64_t sum;
    __CPROVER_assume(sum >= -most && sum <= most);
    assert(size(reduce_products((dsa_sums){sum})) < DSA_Q);
}

void prove_kem_compression(void)
{
    static const unsigned widths[] = {1, 4, 5, 10, 11};
    for (size_t i = 0; i < 5; i++) {
        const int32_t range = 1 << widths[i], x = any(-8192, 8191), y = any(0, range - 1);
        const int32_t reduced = (x + 3 * KEM_Q) % KEM_Q;
        assert(kem_compress((v16)x, widths[i]) == (reduced * range + 1664) / KEM_Q % range);
        assert(kem_decompress((v16)y, widths[i]) == (y * KEM_Q + range / 2) / range);
    }
}

void prove_samplers(void)
{
    for (unsigned eta = 2; eta <= 3; eta++) {
        const int32_t x = any(0, (1 << 2 * eta) - 1);
        int32_t ones = 0;
        for (unsigned bit = 0; bit < eta; bit++)
            ones += (x >> bit & 1) - (x >> (eta + bit) & 1);
        assert(kem_noise((v16)x, eta) == ones);
    }
    const int32_t nibble = any(0, 14);
    assert(dsa_bounded((v16)nibble, 2) == 2 - nibble % 5);
}

void prove_dsa_reduce(void)
{
    const int32_t a = any(-DSA_Q, 2 * DSA_Q - 1), bound = any(1, DSA_Q), reduced = dsa_reduce(a);
    assert(reduced >= 0 && reduced < DSA_Q && (reduced == a || size(reduced - a) == DSA_Q));
    assert((dsa_excess(a, bound) < 0) == (size(a) >= bound));
}

void prove_decompose(void)
{
    static const dsa_rounding both[] = {DSA_ROUNDING(44, 6), DSA_ROUNDING(16, 4)};
    for (size_t i = 0; i < 2; i++) {
        const int32_t r = any(0, DSA_Q - 1), gamma2 = both[i].gamma2;
        const int32_t high = (r + gamma2 - 1) / (2 * gamma2);
        const decomposed got = dsa_decompose(r, both[i]);
        assert(got.high == (high == both[i].steps ? 0 : high));
        assert(got.low == (high == both[i].steps ? r - DSA_Q : r - high * 2 * gamma2));
        assert(dsa_high_bits((v16)dsa_coarse(r, gamma2 - 1), both[i]) == got.high);
    }
}

/* The same of a difference with c·s2, which is not reduced. */
void prove_unreduced_rounding(void)
{
    static const dsa_rounding both[] = {DSA_ROUNDING(44, 6), DSA_ROUNDING(16, 4)};
    for (size_t i = 0; i < 2; i++) {
        const int32_t beta = any(1, 196), r = any(-beta, DSA_Q - 1 + beta), gamma2 = both[i].gamma2;
        const decomposed wanted = dsa_decompose(dsa_reduce(r), both[i]);
        assert(dsa_high_bits((v16)dsa_coarse(r, gamma2 - 1), both[i]) == wanted.high);
        assert((dsa_low_excess(r, gamma2 - beta, both[i]) < 0) ==
               (size(wanted.low) >= gamma2 - beta));
    }
}

/* A field is its bits of the string, and nothing past the slack is touched. */
void prove_packing(void)
{
    static const unsigned widths[] = {1, 3, 4, 5, 6, 10, 11, 12, 13, 18, 20, 24};
    for (size_t i = 0; i < sizeof widths / sizeof *widths; i++) {
        /* Eight fields end on a byte, so they stand for all. */
        const unsigned bits = widths[i], first = any(0, 7), bit = any(0, bits - 1);
        const unsigned at = first * bits + bit;
        uint8_t bytes[24 + 3];
        const int32_t field = unpack32(bytes, first, bits), value = any(0, (1 << bits) - 1);
        assert(field >= 0 && field < 1 << bits);
        assert((field >> bit & 1) == (bytes[at / 8] >> at % 8 & 1));
        /* The field before has left zeros from here on. */
        bytes[first * bits / 8] &= (1 << first * bits % 8) - 1;
        pack32(bytes, first, value, bits);
        assert(unpack32(bytes, first, bits) == value);
    }
}

/* The tests plant this one, to see that a false claim fails. */
void refute_a_tighter_bound(void)
{
    assert(size(kem_shrink((v16)any(INT16_MIN, INT16_MAX))) <= KEM_Q / 2);
}
