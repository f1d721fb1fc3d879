/* kernels/ntt.h for a prime below 2^14, in 32-bit registers, which need no sign extension. Before
 * including this, define WORD_Q, and what ntt.h asks for but `vector` and the butterflies. The
 * first row of each table has the FRACTION of each twiddle. */
#ifndef LATTICE_WORD_NTT_H
#define LATTICE_WORD_NTT_H

#include "../kernels/reduce.h"

typedef int32_t vector;

/* w / q in units of 2^-32, rounded. */
#define FRACTION(w) (int32_t) QUOTIENT(w, INT64_C(1) << 32, WORD_Q)

/* Any value, to within q * |a| / 2^32 of 0 … q (Barrett). */
INLINE int32_t barrett(int32_t a)
{
    const int32_t estimate = (int32_t)((int64_t)a * ct_opaque(FRACTION(1)) >> 32);
    return difference32(a, 1, estimate, ct_opaque(WORD_Q));
}

/* a * w, within (q + 1) / 2, for |a| < 2^32 / q - 2. The low half of a * FRACTION(w) is the
 * fractional part of a * w / q, to within |a| / 2. Times q, and rounded, that is the remainder. */
INLINE int32_t times(int32_t a, int32_t fraction)
{
    const uint32_t part = (uint32_t)a * (uint32_t)fraction + (uint32_t)ct_opaque(FRACTION(1) / 2);
    return (int32_t)((int64_t)(int32_t)part * ct_opaque(WORD_Q) >> 32);
}

/* Each layer adds (q + 1) / 2 at most. */
INLINE void butterfly(vector *a, vector *b, twiddle w)
{
    const vector product = times(*b, w.value);
    *b = *a - product;
    *a = *a + product;
}

INLINE void inverse_butterfly(vector *a, vector *b, twiddle w)
{
    const vector sum = *a + *b;
    *b = times(*a - *b, w.value);
    *a = sum;
}

/* Sums double in each layer, and every third reduces them. So four times the input must fit in
 * STORED. The output is within (q + 1) / 2. */
INLINE void settle(vector *a, const vector *b, unsigned layer)
{
    (void)b;
    if (layer == 7 || layer == 4 || layer == 1)
        *a = times(*a, FRACTION(1));
    if (layer == 0)
        *a = times(*a, INVERSE[0][0]);
}

#include "../kernels/ntt.h"

/* The fast build merges three layers, after those that are left over. */
enum { SINGLE_LAYERS = ENGINE_FAST ? LAYERS % MERGED_LAYERS : LAYERS };
_Static_assert(LAYERS <= 10, "settle names the layers that reduce");

static NOINLINE void ntt(STORED *f)
{
    for (unsigned layer = 0; layer < SINGLE_LAYERS; layer++)
        pass(f, layer, layer + 1, false);
    UNROLL
    for (unsigned layer = SINGLE_LAYERS; layer < LAYERS; layer += MERGED_LAYERS)
        pass(f, layer, layer + MERGED_LAYERS, false);
}

static NOINLINE void inverse_ntt(STORED *f)
{
    UNROLL
    for (unsigned end = LAYERS; end > SINGLE_LAYERS; end -= MERGED_LAYERS)
        pass(f, end - MERGED_LAYERS, end, true);
    for (unsigned end = SINGLE_LAYERS; end > 0; end--)
        pass(f, end - 1, end, true);
}

#endif
