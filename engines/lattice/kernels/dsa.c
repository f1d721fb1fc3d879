/* The kernels modulo DSA_Q, compiled once for each back end. */
#include "loops.h"

typedef v32 vector;
enum { VECTORS = N / LANES32, LAYERS = 8, WIDE_PER_NARROW = LANES16 / LANES32 };
#define FORWARD lattice_dsa_forward
#define INVERSE lattice_dsa_inverse

INLINE void butterfly(v32 *a, v32 *b, twiddle w)
{
    const v32 product = dsa_multiply(*b, w);
    *b = *a - product;
    *a = *a + product;
}

INLINE void inverse_butterfly(v32 *a, v32 *b, twiddle w)
{
    const v32 sum = *a + *b;
    *b = dsa_multiply(*a - *b, w);
    *a = sum;
}

/* Sums double in each layer, and 256 * DSA_Q is just below 2^31. */
INLINE void settle(v32 *a, v32 *b, unsigned layer)
{
    if (layer > 0)
        return;
    *a = dsa_reduce(dsa_multiply(*a, load_twiddle(INVERSE[0], INVERSE[1], 0)));
    *b = dsa_reduce(*b);
}

#include NTT_HEADER

static void ntt(dsa_poly *f)
{
    transform((v32 *)f, 1, 0, false);
}

static void inverse_ntt(dsa_poly *f)
{
    transform((v32 *)f, 1, 0, true);
}

static void dot(dsa_poly *sum, const dsa_poly *a, const dsa_poly *b, size_t count)
{
    enum { ABREAST = 4 };
    EACH_VECTOR (i, ABREAST * LANES32) {
        dsa_sums sums[ABREAST] = {0};
        ONE_AT_A_TIME
        for (size_t j = 0; j < count; j++) {
            UNROLL
            for (size_t n = 0, at = i; n < ABREAST; n++, at += LANES32)
                add_products(&sums[n], AT32(&a[j], at), AT32(&b[j], at));
        }
        UNROLL
        for (size_t n = 0; n < ABREAST; n++)
            AT32(sum, i + n * LANES32) = reduce_products(sums[n]);
    }
}

static void widen_small(dsa_poly *f, const kem_poly *small)
{
    EACH_VECTOR (i, LANES32)
        AT32(f, i) = load_wide(&small->at[i]);
}

enum { UNIFORM_CANDIDATES = SHAKE128_RATE / 3, CANDIDATE_MASK = (1 << 23) - 1 };

/* Takes out the candidates from `first` on that are too large, and returns where the rest end. */
static NOINLINE size_t drop_large(int32_t *at, size_t first, size_t end)
{
    size_t kept = first;
    for (size_t i = first; i < end; i++) {
        at[kept] = at[i];
        kept += at[i] < DSA_Q;
    }
    return kept;
}

/* Only one candidate in a thousand is too large. */
static bool uniform(cthash_job *job, const uint8_t *block)
{
    dsa_poly *f = job->output;
    size_t count = job->length;
    ct_declassify(block, QUEUE_BLOCK_BYTES); /* The matrix is public. */
    UNROLL
    for (size_t i = 0; i < UNIFORM_CANDIDATES; i += LANES32) {
        const size_t end = count + MIN(UNIFORM_CANDIDATES - i, LANES32);
        const v32 candidates = unpack32(block, i, 24) & CANDIDATE_MASK;
        const bool large =
            signs32(DSA_Q - 1 - candidates) & lanes_left(UNIFORM_CANDIDATES - i, LANES32);
        memcpy(&f->at[count], &candidates, sizeof candidates);
        count = large ? drop_large(f->at, count, end) : end;
        if (count >= N)
            return false;
    }
    job->length = count;
    return true;
}

INLINE bool bounded(cthash_job *job, const uint8_t *block, unsigned eta)
{
    enum { CANDIDATES = SHAKE256_RATE * 2 };
    kem_poly *f = job->output;
    size_t count = job->length;
    for (size_t i = 0; i < CANDIDATES && count < N; i += LANES16) {
        const v16 nibbles = unpack16(block, i, 4);
        uint32_t kept = signs16((v16)(nibbles - all16(eta == 2 ? 15 : 9))) &
                        lanes_left(CANDIDATES - i, LANES16);
        ct_declassify(&kept, sizeof kept); /* The skipped nibbles say nothing of the kept. */
        count += store_kept(&f->at[count], dsa_bounded(nibbles, eta), kept);
    }
    job->length = count;
    return count < N;
}

static bool bounded_by_2(cthash_job *job, const uint8_t *block)
{
    return bounded(job, block, 2);
}

static bool bounded_by_4(cthash_job *job, const uint8_t *block)
{
    return bounded(job, block, 4);
}

#define WITH_EACH_WIDTH(bits, ...)                                                                 \
    switch (bits) {                                                                                \
        WITH(3, __VA_ARGS__);                                                                      \
        WITH(4, __VA_ARGS__);                                                                      \
    default:                                                                                       \
        WITH(DROPPED_BITS, __VA_ARGS__);                                                           \
    }

INLINE void pack_small_to(uint8_t *bytes, const kem_poly *f, int16_t top, unsigned bits)
{
    EACH_VECTOR (i, LANES16)
        pack16(bytes, i, (v16)(top - AT16(f, i)), bits);
}

static void pack_small(uint8_t *bytes, const kem_poly *f, int16_t top,
                       unsigned bits){WITH_EACH_WIDTH(bits, pack_small_to, bytes, f, top)}

INLINE void unpack_small_from(kem_poly *f, const uint8_t *bytes, int16_t top, unsigned bits)
{
    EACH_VECTOR (i, LANES16)
        AT16(f, i) = (v16)(top - unpack16(bytes, i, bits));
}

static bool unpack_small(kem_poly *f, const uint8_t *bytes, int16_t top, unsigned bits)
{
    v16 excess = {0};
    WITH_EACH_WIDTH(bits, unpack_small_from, f, bytes, top)
    EACH_VECTOR (i, LANES16)
        excess = (v16)(excess | (top + AT16(f, i)));
    return signs16(excess) == 0;
}

INLINE void pack_mask_to(uint8_t *bytes, const dsa_poly *f, unsigned bits)
{
    EACH_VECTOR (i, LANES32)
        pack32(bytes, i, (1 << (bits - 1)) - AT32(f, i), bits);
}

static void pack_mask(uint8_t *bytes, const dsa_poly *f, unsigned bits)
{
    if (bits == 18)
        pack_mask_to(bytes, f, 18);
    else
        pack_mask_to(bytes, f, 20);
}

INLINE void unpack_mask_from(dsa_poly *f, const uint8_t *bytes, unsigned bits)
{
    EACH_VECTOR (i, LANES32)
        AT32(f, i) = (1 << (bits - 1)) - unpack32(bytes, i, bits);
}

static void unpack_mask(dsa_poly *f, const uint8_t *bytes, unsigned bits)
{
    if (bits == 18)
        unpack_mask_from(f, bytes, 18);
    else
        unpack_mask_from(f, bytes, 20);
}

static void split(uint8_t *t1, kem_poly *t0, const dsa_poly *product, const kem_poly *s2)
{
    enum { RANGE = 1 << DROPPED_BITS, BIAS = RANGE / 2 - 1 };
    EACH_VECTOR (i, LANES16) {
        v32 high[WIDE_PER_NARROW], low[WIDE_PER_NARROW];
        UNROLL
        for (size_t n = 0, at = i; n < WIDE_PER_NARROW; n++, at += LANES32) {
            const v32 biased = dsa_reduce(AT32(product, at) + load_wide(&s2->at[at])) + BIAS;
            high[n] = biased >> DROPPED_BITS;
            low[n] = biased & (RANGE - 1);
        }
        pack16(t1, i, narrow(high), T1_BITS);
        AT16(t0, i) = (v16)(narrow(low) - BIAS);
    }
}

static void unpack_t1(dsa_poly *f, const uint8_t *bytes)
{
    EACH_VECTOR (i, LANES32)
        AT32(f, i) = -(unpack32(bytes, i, T1_BITS) << DROPPED_BITS);
}

INLINE void pack_high_bits_to(uint8_t *bytes, const dsa_poly *w, dsa_rounding by, unsigned bits)
{
    EACH_VECTOR (i, LANES16) {
        v32 coarse[WIDE_PER_NARROW];
        UNROLL
        for (size_t n = 0; n < WIDE_PER_NARROW; n++)
            coarse[n] = dsa_coarse(AT32(w, i + n * LANES32), by.gamma2 - 1);
        pack16(bytes, i, dsa_high_bits(narrow(coarse), by), bits);
    }
}

static void pack_high_bits(uint8_t *bytes, const dsa_poly *w, const dsa_rounding *rounding)
{
    if (rounding->bits == 4)
        pack_high_bits_to(bytes, w, *rounding, 4);
    else
        pack_high_bits_to(bytes, w, *rounding, 6);
}

static bool add_and_check(dsa_poly *z, const kem_poly *small, int32_t bound)
{
    v32 excess = {0};
    EACH_VECTOR (i, LANES32) {
        if (small != NULL)
            AT32(z, i) += load_wide(&small->at[i]);
        excess |= dsa_excess(AT32(z, i), bound);
    }
    return signs32(excess) == 0;
}

static bool subtract_and_check(dsa_poly *w, const kem_poly *small, int32_t bound,
                               const dsa_rounding *rounding)
{
    const dsa_rounding by = *rounding;
    v32 excess = {0};
    EACH_VECTOR (i, LANES32) {
        AT32(w, i) -= load_wide(&small->at[i]);
        excess |= dsa_low_excess(AT32(w, i), bound, by);
    }
    return signs32(excess) == 0;
}

static size_t make_hints(kem_poly *places, const dsa_poly *r, const dsa_poly *ct0,
                         const dsa_rounding *rounding)
{
    const dsa_rounding by = *rounding;
    v32 excess = {0};
    size_t count = 0;
    EACH_VECTOR (i, LANES16) {
        v32 before[WIDE_PER_NARROW], after[WIDE_PER_NARROW];
        UNROLL
        for (size_t n = 0, at = i; n < WIDE_PER_NARROW; n++, at += LANES32) {
            const v32 shift = AT32(ct0, at), raised = AT32(r, at) + (by.gamma2 - 1);
            before[n] = dsa_coarse(raised, 0);
            after[n] = dsa_coarse(lift32(raised + shift - DSA_Q, all32(DSA_Q)), 0);
            excess |= (by.gamma2 - 1 - shift) & (shift - (DSA_Q - by.gamma2 + 1));
        }
        const v16 changed =
            (v16)(dsa_high_bits(narrow(before), by) ^ dsa_high_bits(narrow(after), by));
        uint32_t hinted = below16((v16){0}, changed);
        ct_declassify(&hinted, sizeof hinted); /* As kernels.h says, and so below. */
        count += store_kept(&places->at[count], (v16)(lane_numbers + (int16_t)i), hinted);
    }
    uint32_t too_long = signs32(excess) != 0;
    ct_declassify(&too_long, sizeof too_long);
    return count + (size_t)N * too_long;
}

const dsa_kernels CONCAT(lattice_dsa_, LATTICE_ISA) = {
    .ntt = ntt,
    .dot = dot,
    .inverse_ntt = inverse_ntt,
    .widen = widen_small,
    .uniform = uniform,
    .bounded = {bounded_by_2, bounded_by_4},
    .pack_small = pack_small,
    .unpack_small = unpack_small,
    .pack_mask = pack_mask,
    .unpack_mask = unpack_mask,
    .split = split,
    .unpack_t1 = unpack_t1,
    .pack_high_bits = pack_high_bits,
    .add_and_check = add_and_check,
    .subtract_and_check = subtract_and_check,
    .make_hints = make_hints,
};
