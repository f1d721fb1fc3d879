/* ntt.h for AVX-512, whose registers hold whole polynomials. It takes the same definitions, and
 * gives the same bits.
 *
 * The layers are loops. Unrolled, an operation's code overflows the CPU's cache of decoded
 * instructions, which costs more than unrolling gains. So every layer has the same shape: a perfect
 * shuffle, first of whole vectors and later of each pair's lanes, and then a butterfly on each
 * pair.
 */
#ifndef LATTICE_NTT_LOOP_H
#define LATTICE_NTT_LOOP_H

enum { PAIRS = VECTORS / 2, VECTOR_LAYERS = LAYERS - LANE_LAYERS };
/* So many pairs fill the time that each waits for its products. They are one or two polynomials. */
enum { ALL_PAIRS = 8, TOGETHER = ALL_PAIRS / PAIRS };

typedef struct pairs {
    vector a[ALL_PAIRS], b[ALL_PAIRS];
} pairs;

#define EACH_PAIR(n) UNROLL for (size_t n = 0; (n) < ALL_PAIRS; (n)++)
#define TWIDDLE(table, entry, step) load_twiddle(&(table)[0][entry], &(table)[1][entry], step)

/* Given `pairs` in place of its two arrays, gcc 12 spills vectors. */
INLINE void butterflies(vector *a, vector *b, unsigned layer, bool in_lanes, bool inverse)
{
    EACH_PAIR (n) {
        const size_t blocks = (size_t)1 << layer, pair = n % PAIRS;
        const size_t entry = in_lanes ? LANES32 * (pair + (size_t)(LAYERS - layer) * PAIRS)
                                      : blocks + (pair & (blocks - 1));
        if (inverse)
            inverse_butterfly(&a[n], &b[n], TWIDDLE(INVERSE, entry, in_lanes));
        else
            butterfly(&a[n], &b[n], TWIDDLE(FORWARD, entry, in_lanes));
    }
    /* This compiles to one test for each layer that needs settling. */
    UNROLL
    for (unsigned each = 0; each < LAYERS; each++) {
        if (inverse && (each >= VECTOR_LAYERS) == in_lanes && each == layer) {
            EACH_PAIR (n)
                settle(&a[n], &b[n], each);
        }
    }
}

/* Vector i of the polynomial that pair n is part of. */
INLINE vector *vector_at(pairs *v, size_t n, size_t i)
{
    return &(i % 2 != 0 ? v->b : v->a)[n - n % PAIRS + i / 2];
}

INLINE void shuffle_vectors(pairs *v, bool inverse)
{
    pairs before = *v;
    EACH_PAIR (n) {
        if (inverse) {
            *vector_at(v, n, n % PAIRS) = before.a[n];
            *vector_at(v, n, n % PAIRS + PAIRS) = before.b[n];
        } else {
            v->a[n] = *vector_at(&before, n, n % PAIRS);
            v->b[n] = *vector_at(&before, n, n % PAIRS + PAIRS);
        }
    }
}

INLINE void shuffle_lanes(pairs *v, bool inverse)
{
    EACH_PAIR (n)
        (inverse ? deinterleave : interleave)((v32 *)&v->a[n], (v32 *)&v->b[n]);
}

INLINE void vector_layers(pairs *v, bool inverse)
{
    KEEP_LOOP
    for (unsigned done = 0; done < VECTOR_LAYERS; done++) {
        if (!inverse)
            shuffle_vectors(v, false);
        butterflies(v->a, v->b, inverse ? VECTOR_LAYERS - 1 - done : done, false, inverse);
        if (inverse)
            shuffle_vectors(v, true);
    }
}

/* One more shuffle restores the order. */
INLINE void lane_layers(pairs *v, bool inverse)
{
    KEEP_LOOP
    for (unsigned done = 0; done < LANE_LAYERS; done++) {
        shuffle_lanes(v, inverse);
        butterflies(v->a, v->b, inverse ? LAYERS - 1 - done : VECTOR_LAYERS + done, true, inverse);
    }
    shuffle_lanes(v, inverse);
}

INLINE void transform(vector *f, size_t count, size_t apart, bool inverse)
{
    ONE_AT_A_TIME
    for (size_t i = 0; i < count; i += TOGETHER, f += TOGETHER * apart) {
        /* A polynomial that has no partner is its own. Hidden, or gcc chooses each address apart.
         */
        vector *const both[] = {f, f + apart * (size_t)ct_opaque(i + 1 < count)};
        pairs v;
        EACH_PAIR (n) {
            v.a[n] = both[n / PAIRS][n % PAIRS * 2];
            v.b[n] = both[n / PAIRS][n % PAIRS * 2 + 1];
        }
        if (!inverse)
            vector_layers(&v, false);
        lane_layers(&v, inverse);
        if (inverse)
            vector_layers(&v, true);
        EACH_PAIR (n) {
            both[n / PAIRS][n % PAIRS * 2] = v.a[n];
            both[n / PAIRS][n % PAIRS * 2 + 1] = v.b[n];
        }
        COMPILER_BARRIER(); /* Or gcc first copies all the twiddles to the stack. */
    }
}

#endif
