/* The kernels modulo KEM_Q, compiled once for each back end. */
#include "loops.h"

typedef v16 vector;
enum { VECTORS = N / LANES16, LAYERS = 7 };
#define FORWARD lattice_kem_forward
#define INVERSE lattice_kem_inverse

INLINE v16 times(v16 a, twiddle w)
{
    return kem_multiply(a, twiddle_half(w.value), twiddle_half(w.quotient));
}

INLINE void butterfly(v16 *a, v16 *b, twiddle w)
{
    const v16 product = times(*b, w);
    *b = (v16)(*a - product);
    *a = (v16)(*a + product);
}

INLINE void inverse_butterfly(v16 *a, v16 *b, twiddle w)
{
    const v16 sum = (v16)(*a + *b);
    *b = times((v16)(*a - *b), w);
    *a = sum;
}

/* Sums double in each layer: from 8000 they have room for two, and from 3329 for three. */
INLINE void settle(v16 *a, const v16 *b, unsigned layer)
{
    (void)b;
    if (layer == 5 || layer == 2)
        *a = kem_shrink(*a);
    if (layer == 0)
        *a = times(*a, load_twiddle(INVERSE[0], INVERSE[1], 0));
}

#include NTT_HEADER

static void ntt(kem_poly *f, size_t count)
{
    transform((v16 *)f, count, sizeof *f / sizeof(v16), false);
}

static void inverse_ntt(kem_poly *f, size_t count)
{
    transform((v16 *)f, count, sizeof *f / sizeof(v16), true);
}

static void prepare(kem_factor *factor, const kem_poly *f)
{
    const kem_poly *gammas = lattice_kem_gammas;
    EACH_VECTOR (i, LANES16) {
        const v16 b = AT16(f, i);
        *(v16 *)&factor->even[i] = kem_multiply(b, AT16(&gammas[0], i), AT16(&gammas[1], i));
        store_swapped(factor->odd, i,
                      kem_multiply(b, all16(KEM_MONTGOMERY), all16(KEM_QUOTIENT(KEM_MONTGOMERY))));
    }
}

static void dot(kem_poly *sum, const kem_poly *a, size_t stride, const kem_factor *b, size_t count)
{
    enum { ABREAST = 4 };
    EACH_VECTOR (i, ABREAST * PAIRED) {
        kem_sums sums[ABREAST] = {0};
        ONE_AT_A_TIME
        for (size_t j = 0; j < count; j++) {
            UNROLL
            for (size_t n = 0, at = i; n < ABREAST; n++, at += PAIRED)
                add_pairs(&sums[n], &a[j * stride].at[at], &b[j].even[at], &b[j].odd[at]);
        }
        UNROLL
        for (size_t n = 0; n < ABREAST; n++)
            store_pairs(&sum->at[i + n * PAIRED], sums[n]);
    }
}

static void copy(kem_poly *f, const kem_poly *g)
{
    memcpy(f->at, g->at, N * sizeof *f->at);
}

static void add(kem_poly *f, const kem_poly *g)
{
    EACH_VECTOR (i, LANES16)
        AT16(f, i) = (v16)(AT16(f, i) + AT16(g, i));
}

static void subtract(kem_poly *f, const kem_poly *g)
{
    EACH_VECTOR (i, LANES16)
        AT16(f, i) = (v16)(AT16(f, i) - AT16(g, i));
}

enum { CANDIDATES = SHAKE128_RATE * 8 / 12 };

/* Stores those of a vector of candidates, from number `first` of `count`, that are below KEM_Q. */
INLINE size_t keep_uniform(int16_t *out, const uint8_t *bytes, size_t first, size_t count)
{
    const v16 candidates = unpack16(bytes, first, 12);
    return store_kept(out, candidates,
                      below16(candidates, all16(KEM_Q)) & lanes_left(count - first, LANES16));
}

static bool uniform(cthash_job *job, const uint8_t *block)
{
    kem_poly *f = job->output;
    size_t count = job->length;
    job->length = 0; /* A finished job keeps nothing of its key, and so needs no wiping. */
    ct_declassify(block, QUEUE_BLOCK_BYTES); /* The matrix is public. */
    /* Unrolled fully, one lane has constant shifts. A firmware has no room for that. */
#ifdef ENGINE_SET
    UNROLL
#else
    UNROLL_FULLY
#endif
    for (size_t i = 0; i < CANDIDATES; i += LANES16) {
        count += keep_uniform(&f->at[count], block, i, CANDIDATES);
        if (count >= N)
            return false;
    }
    job->length = count;
    return true;
}

static bool uniform_start(cthash_job *job, const uint8_t *blocks)
{
    enum { ALL = LAP_STEPS * CANDIDATES, WHOLE = ALL - ALL % LANES16 };
    kem_poly *f = job->output;
    size_t count = 0;
    ct_declassify(blocks, (size_t)LAP_STEPS * QUEUE_BLOCK_BYTES); /* The matrix is public. */
    ONE_AT_A_TIME
    for (size_t i = 0; i < WHOLE; i += LANES16)
        count += keep_uniform(&f->at[MIN(count, N)], blocks, i, i + LANES16);
    if (WHOLE < ALL)
        count += keep_uniform(&f->at[MIN(count, N)], blocks, WHOLE, ALL);
    job->length = count < N ? count : 0;
    return count < N;
}

INLINE v16 noise_at(const uint8_t *bytes, size_t i, unsigned eta)
{
    const v16 field = unpack16(bytes, i, 2 * eta);
#ifdef look_up
    return look_up(kem_noise(lane_numbers, eta), kem_noise(lane_numbers + LANES16, eta), field);
#else
    return kem_noise(field, eta);
#endif
}

INLINE void noise_with(kem_poly *f, const uint8_t *bytes, unsigned eta)
{
    EACH_VECTOR (i, LANES16)
        AT16(f, i) = noise_at(bytes, i, eta);
}

static void noise(kem_poly *f, const uint8_t *bytes, unsigned eta)
{
    if (eta == 2)
        noise_with(f, bytes, 2);
    else
        noise_with(f, bytes, 3);
}

static void add_noise(kem_poly *f, const uint8_t *bytes)
{
    EACH_VECTOR (i, LANES16)
        AT16(f, i) = (v16)(AT16(f, i) + noise_at(bytes, i, 2));
}

static void encode(uint8_t *bytes, const kem_poly *f)
{
    EACH_VECTOR (i, LANES16)
        pack16(bytes, i, kem_reduce(AT16(f, i)), 12);
}

static bool decode(kem_poly *f, const uint8_t *bytes)
{
    v16 excess = {0};
    EACH_VECTOR (i, LANES16) {
        AT16(f, i) = unpack16(bytes, i, 12);
        excess = (v16)(excess | (KEM_Q - 1 - AT16(f, i)));
    }
    return signs16(excess) == 0;
}

#define WITH_EACH_WIDTH(bits, ...)                                                                 \
    switch (bits) {                                                                                \
        WITH(1, __VA_ARGS__);                                                                      \
        WITH(4, __VA_ARGS__);                                                                      \
        WITH(5, __VA_ARGS__);                                                                      \
        WITH(10, __VA_ARGS__);                                                                     \
    default:                                                                                       \
        WITH(11, __VA_ARGS__);                                                                     \
    }

INLINE void compress_to(uint8_t *bytes, const kem_poly *f, unsigned bits)
{
    EACH_VECTOR (i, LANES16)
        pack16(bytes, i, kem_compress(AT16(f, i), bits), bits);
}

static void compress(uint8_t *bytes, const kem_poly *f,
                     unsigned bits){WITH_EACH_WIDTH(bits, compress_to, bytes, f)}

INLINE void decompress_from(kem_poly *f, const uint8_t *bytes, unsigned bits)
{
    EACH_VECTOR (i, LANES16)
        AT16(f, i) = kem_decompress(unpack16(bytes, i, bits), bits);
}

static void decompress(kem_poly *f, const uint8_t *bytes, unsigned bits)
{
    WITH_EACH_WIDTH(bits, decompress_from, f, bytes)
}

/* For these sizes memset uses a string instruction, beside which the CPU runs nothing. */
static NOINLINE void wipe(void *memory, size_t length)
{
#ifdef BACKEND_BYTES
    uint8_t *start = memory, *last = start + length - sizeof(v16[2]);
    memset(start, 0, sizeof(v16[2]));
    memset(last, 0, sizeof(v16[2]));
    for (start += (0 - (uintptr_t)start) % sizeof(v16); start < last; start += sizeof(v16[2])) {
        ((v16 *)start)[0] = ((v16 *)start)[1] = (v16){0};
        COMPILER_BARRIER();
    }
#else
    cthash_wipe(memory, length);
#endif
}

static void wipe_leaves(void)
{
    uint8_t frames[4096];
    wipe(frames, sizeof frames);
}

const kem_kernels CONCAT(lattice_kem_, LATTICE_ISA) = {
    .ntt = ntt,
    .inverse_ntt = inverse_ntt,
    .prepare = prepare,
    .dot = dot,
    .copy = copy,
    .add = add,
    .subtract = subtract,
    .uniform = uniform,
    .uniform_start = uniform_start,
    .noise = noise,
    .add_noise = add_noise,
    .encode = encode,
    .decode = decode,
    .compress = compress,
    .decompress = decompress,
    .wipe = wipe,
    .wipe_leaves = wipe_leaves,
};
