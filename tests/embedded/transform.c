/* One step from the server's transform to the boards', on one ring. It is checked against a
 * schoolbook product, and metered as NAME. Several builds of this file make one program.
 *
 * STEP 0: the server's 16-bit multiplication.    3: as 1, with three layers merged.
 *      1: Barrett's reduction of 32 bits.        4: word_ntt.h, which the boards use.
 *      2: that, four butterflies interleaved. */
#include "../../embedded/measure/files.h"
#include "../../engines/lattice/kernels/reduce.h"
#include "meter.h"

/* ROOT has order 2^(LAYERS + 1) modulo WORD_Q. The transform leaves polynomials of PART terms. */
enum { VECTORS = DEGREE, PART = DEGREE >> LAYERS };
static int32_t FORWARD[2][1 << LAYERS], INVERSE[2][1 << LAYERS];

#if STEP == 4
#include "../../engines/lattice/fixed/word_ntt.h"
#else
#define FRACTION(w) (w)
#if STEP == 0
typedef v16 vector;
#define times(a, w) kem_multiply(a, (v16)(w).value, (v16)(w).quotient)
#else
typedef int32_t vector;
#define estimate(product) (int32_t)((int64_t)(product)*ct_opaque((1LL << 32) / WORD_Q) >> 32)
#define times(a, w) ((a) * (w).value - estimate((a) * (w).value) * ct_opaque(WORD_Q))
#endif

INLINE void butterfly(vector *a, vector *b, twiddle w)
{
    const vector product = times(*b, w);
    *b = (vector)(*a - product);
    *a = (vector)(*a + product);
}

#define inverse_butterfly(...) abort()
#define settle(a, b, layer) (void)(layer)
#include "../../engines/lattice/kernels/ntt.h"

/* Each of four values takes a stage before any takes the next. */
#define STAGE(value)                                                                               \
    UNROLL for (size_t n = 0; n < 4; n++) t[n] = (value);                                          \
    __asm__ volatile("" : "+r"(t[0]), "+r"(t[1]), "+r"(t[2]), "+r"(t[3]))

INLINE void interleaved_layer(STORED *f, unsigned layer)
{
    const size_t half = DEGREE >> (layer + 1), blocks = half < 4 ? 2 : 1, run = 4 / blocks;
    for (size_t block = 1U << layer; block < 2U << layer; block += blocks, f += 2 * half * blocks) {
        for (STORED *a = f; a != f + half; a += run) {
#define PLACE(n) ((n) / run * 2 * half + (n) % run)
            int32_t t[4], products[4];
            STAGE(products[n] = a[PLACE(n) + half] * FORWARD[0][block + n / run]);
            STAGE((int32_t)((int64_t)t[n] * ct_opaque((1LL << 32) / WORD_Q) >> 32));
            STAGE(t[n] * ct_opaque(WORD_Q));
            STAGE(products[n] - t[n]);
            UNROLL
            for (size_t n = 0; n < 4; n++) {
                const int32_t first = a[PLACE(n)];
                a[PLACE(n) + half] = (STORED)(first - t[n]);
                a[PLACE(n)] = (STORED)(first + t[n]);
            }
        }
    }
}

static NOINLINE void ntt(STORED *f)
{
    if (STEP == 3)
        transform(f, 1, 0, false);
    UNROLL
    for (unsigned layer = 0; STEP < 3 && layer < LAYERS; layer++)
        STEP == 2 ? interleaved_layer(f, layer) : pass(f, layer, layer + 1, false);
}
#endif

static STORED a[DEGREE], b[DEGREE], product[DEGREE];

static int32_t centred(int32_t x)
{
    return CENTRED(x % WORD_Q + WORD_Q, WORD_Q);
}

static int32_t power(int32_t base, unsigned exponent)
{
    const int32_t half = exponent > 1 ? power(base * base % WORD_Q, exponent / 2) : 1;
    return centred(exponent % 2 == 1 ? half * base : half);
}

static int32_t root_of(unsigned block)
{
    unsigned reversed = 0;
    for (unsigned bit = 0; bit < LAYERS; bit++)
        reversed = reversed << 1 | (block >> bit & 1);
    return power(ROOT, reversed);
}

/* Modulo X^terms - wrap. */
static void schoolbook(STORED *out, const STORED *f, const STORED *g, size_t terms, int32_t wrap)
{
    for (size_t i = 0; i < terms; i++) {
        int32_t low = 0, high = 0;
        for (size_t j = 0; j <= i; j++)
            low += f[j] * g[i - j] % WORD_Q;
        for (size_t j = i + 1; j < terms; j++)
            high += f[j] * g[terms + i - j] % WORD_Q;
        out[i] = (STORED)centred(low + centred(high) * wrap);
    }
}

static void transform_a(void *unused)
{
    (void)unused;
    ntt(a);
}

static void check(bool extreme)
{
    static uint32_t state = 1;
    static STORED expected[DEGREE], original[DEGREE];
    for (size_t i = 0; i < DEGREE; i++) {
        state = state * 1664525 + 1013904223;
        a[i] = (STORED)(extreme ? WORD_Q - 1 : (state >> 8) % WORD_Q);
        b[i] = (STORED)(extreme ? 1 - WORD_Q : centred((int32_t)(state >> 17)));
    }
    schoolbook(original, a, b, DEGREE, -1);
    memcpy(expected, original, sizeof expected);
    meter(NAME, transform_a, NULL, NULL);
    ntt(b);
    ntt(expected);
    for (size_t i = 0; i < DEGREE; i++)
        a[i] = (STORED)centred(a[i]), b[i] = (STORED)centred(b[i]);
    for (unsigned part = 0; part < 1 << LAYERS; part++) {
        const int32_t root = root_of((1 << (LAYERS - 1)) + part / 2), at = (int32_t)part * PART;
        schoolbook(product + at, a + at, b + at, PART, part % 2 == 0 ? root : -root);
    }
    require(centred(a[0]) != 0 || centred(a[1]) != 0, NAME " gives zeros");
    for (size_t i = 0; i < DEGREE; i++)
        require(product[i] == centred(expected[i]), NAME " differs from the schoolbook");
#if STEP == 4
    inverse_ntt(product);
    for (size_t i = 0; i < DEGREE; i++)
        require(centred(product[i]) == original[i], NAME " is not undone");
#endif
}

__attribute__((constructor)) static void run(void)
{
    for (unsigned block = 0; block < 1 << LAYERS; block++) {
        const int32_t w = root_of(block), scale = block < 2 ? power(1 << LAYERS, WORD_Q - 2) : 1;
        FORWARD[0][block] = FRACTION(w);
        FORWARD[1][block] = (int32_t)KEM_QUOTIENT(w);
        INVERSE[0][block] = FRACTION(centred(power(w, WORD_Q - 2) * scale));
    }
    check(true);
    check(false);
}

__attribute__((weak)) int main(void)
{
    return 0;
}
