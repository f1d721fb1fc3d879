/* The NTT of both schemes, for any number of lanes. Before including this, define the type
 * `vector`, the constants VECTORS (in a polynomial) and LAYERS, the tables FORWARD and INVERSE, and
 *
 *   butterfly(a, b, twiddle)        inverse_butterfly(a, b, twiddle)        settle(a, b, layer)
 *
 * `settle` follows each inverse butterfly, and reduces or scales in the layers that need it. STORED
 * is the type of a vector in memory, if that is narrower.
 *
 * Layer 0 pairs the two halves of the polynomial. The first layers pair whole vectors. For each of
 * the last LANE_LAYERS, two vectors are interleaved, and one more step restores the order. */
#ifndef LATTICE_NTT_H
#define LATTICE_NTT_H

#ifndef STORED
#define STORED vector
#endif

enum { VECTOR_LAYERS = LAYERS - LANE_LAYERS };
/* A transform makes up to three passes. The innermost has the lanes' layers too. */
enum { INNER = MAX(VECTOR_LAYERS - MERGED_LAYERS, 0), MIDDLE = MAX(INNER - MERGED_LAYERS, 0) };

#define TWIDDLE(table, block, step) load_twiddle(&(table)[0][block], &(table)[1][block], step)

INLINE void join(vector *a, vector *b, size_t block, unsigned step, unsigned layer, bool inverse)
{
    if (inverse) {
        inverse_butterfly(a, b, TWIDDLE(INVERSE, block, step));
        settle(a, b, layer);
    } else {
        butterfly(a, b, TWIDDLE(FORWARD, block, step));
    }
}

/* One layer on 2^depth vectors, of which each 2^(depth - level) are a block, from `block` on. */
INLINE void vector_layer(vector *v, unsigned depth, unsigned level, size_t block, unsigned layer,
                         bool inverse)
{
    const unsigned shift = depth - 1 - level, pairs = 1U << (depth - 1);
    UNROLL
    for (size_t n = 0; n < pairs; n++) {
        vector *a = v + n + (n >> shift << shift);
        join(a, a + (1U << shift), block + (n >> shift), 0, layer, inverse);
    }
}

/* The layers within each pair of vectors. The pairs are the blocks from `block` on. */
INLINE void lane_layers(vector *v, size_t pairs, size_t block, bool inverse)
{
#ifdef BACKEND_BYTES
    UNROLL
    for (unsigned done = 0; done <= LANE_LAYERS; done++) {
        const unsigned step = inverse ? LANE_LAYERS + 1 - done : done + 1;
        UNROLL
        for (size_t n = 0; n < pairs; n++) {
            vector *a = v + 2 * n, *b = a + 1;
            const size_t first = (block + n) << step;
            if (inverse && step <= LANE_LAYERS)
                join(a, b, first, step, VECTOR_LAYERS - 1 + step, true);
            (inverse ? deinterleave((v32 *)a, (v32 *)b, step)
                     : interleave((v32 *)a, (v32 *)b, step));
            if (!inverse && step <= LANE_LAYERS)
                join(a, b, first, step, VECTOR_LAYERS - 1 + step, false);
        }
    }
#else
    (void)v, (void)pairs, (void)block, (void)inverse;
#endif
}

/* The layers from `first` up to `end`, in registers. */
INLINE void pass(STORED *f, unsigned first, unsigned end, bool inverse)
{
    const unsigned depth = end - first;
    const size_t stride = VECTORS >> end, count = 1U << depth;
    if (depth == 0)
        return;
    for (size_t block = 1U << first; block < 2U << first; block++, f += VECTORS >> first) {
        ONE_AT_A_TIME
        for (size_t column = 0; column < stride; column++) {
            vector v[1 << MERGED_LAYERS];
            UNROLL_FULLY
            for (size_t i = 0; i < count; i++)
                v[i] = f[column + i * stride];
            if (end == VECTOR_LAYERS && inverse)
                lane_layers(v, count / 2, block << (depth - 1), true);
            UNROLL
            for (unsigned done = 0; done < depth; done++) {
                const unsigned level = inverse ? depth - 1 - done : done;
                vector_layer(v, depth, level, block << level, first + level, inverse);
            }
            if (end == VECTOR_LAYERS && !inverse)
                lane_layers(v, count / 2, block << (depth - 1), false);
            UNROLL_FULLY
            for (size_t i = 0; i < count; i++)
                f[column + i * stride] = (STORED)v[i];
        }
    }
}

/* `count` polynomials, `apart` vectors from each other. */
INLINE void transform(STORED *f, size_t count, size_t apart, bool inverse)
{
    ONE_AT_A_TIME
    for (; count > 0; count--, f += apart) {
        pass(f, inverse ? INNER : 0, inverse ? VECTOR_LAYERS : MIDDLE, inverse);
        pass(f, MIDDLE, INNER, inverse);
        pass(f, inverse ? 0 : INNER, inverse ? MIDDLE : VECTOR_LAYERS, inverse);
        if (count > 1)
            COMPILER_BARRIER(); /* Or gcc first copies all the twiddles to the stack. */
    }
}

#endif
