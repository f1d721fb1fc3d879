/* A row of ML-DSA's matrix times a vector, with each entry used as it is sampled. The fast build
 * holds the vector. The small one holds one polynomial, and loads the vector again for each row. */
#ifndef LATTICE_MLDSA_ROWS_H
#define LATTICE_MLDSA_ROWS_H

#include "../src/mldsa_shared.c" /* NOLINT(bugprone-suspicious-include) */
#include "streams.h"

#define LATTICE_ISA portable
#include "../kernels/dsa.c"      /* NOLINT(bugprone-suspicious-include) */
#include "../kernels/twiddles.c" /* NOLINT(bugprone-suspicious-include) */

static const lattice_params chosen = DSA_SET(NULL, FIXED_ROW);
enum { K = FIXED_ITEM(0, FIXED_ROW), L = FIXED_ITEM(1, FIXED_ROW) };
enum { HINT_BYTES = FIXED_ITEM(3, FIXED_ROW) + K, CHALLENGE_BYTES = FIXED_ITEM(4, FIXED_ROW) / 4 };

/* From below 2^28, to within 2^22 + 2^18. */
INLINE int32_t shrink(int32_t a)
{
    return a - ((a + (1 << 22)) >> 23) * all32(DSA_Q);
}

/* Within DSA_Q, for the product of a coefficient within DSA_NTT_BOUND and another. */
INLINE int32_t product(int32_t a, int32_t b)
{
    return reduce_products((dsa_sums){(int64_t)a * b});
}

/* A coefficient that is put aside, modulo DSA_Q. */
#if ENGINE_FAST
typedef int32_t cell;
#define get(from) (*(from))
#define put(to, value) (*(to) = (value))
#else
typedef struct cell {
    uint8_t low, middle;
    int8_t high;
} cell;

INLINE int32_t get(const cell *from)
{
    return from->low + 256 * (from->middle + 256 * from->high);
}

INLINE void put(cell *to, int32_t value)
{
    const int32_t small = shrink(value);
    *to = (cell){(uint8_t)small, (uint8_t)(small >> 8), (int8_t)(small >> 16)};
}
#endif

typedef struct rows {
    cthash_sponge sponge;
    union {
        cell sum[N];
        ball ball;
    };
    dsa_poly f[ENGINE_FAST ? 1 + L : 1]; /* one to work in, and then the vector */
} rows;

static NOINLINE void put_all(cell *to, const dsa_poly *f)
{
    UNROLL_IF_FAST
    for (size_t i = 0; i < N; i++)
        put(&to[i], f->at[i]);
}

/* Packed bytes that start here can be unpacked in place, since each coefficient is written behind
 * the next field. Any that start at the polynomial's beginning can be packed in place. */
INLINE uint8_t *packed_in(dsa_poly *f, unsigned bits)
{
    return (uint8_t *)f + N * sizeof *f->at - PACKED_BYTES(bits);
}

/* BitUnpack, times `scale`. */
INLINE void unpack_in_place(dsa_poly *f, int32_t top, unsigned bits, int32_t scale)
{
    const uint8_t *bytes = packed_in(f, bits);
    EACH_FIELD (at, n, bytes, bits)
        f->at[at + n] = (top - unpack32(bytes, n, bits)) * scale;
}

static NOINLINE void unpack_y_or_z(dsa_poly *f)
{
    unpack_in_place(f, chosen.gamma1, chosen.mask_bits, 1);
}

/* Absorbs w1Encode of the HighBits of a reduced w, which may be `room`. */
static NOINLINE void absorb_high_bits(cthash_sponge *sponge, const dsa_poly *w, dsa_poly *room)
{
    const unsigned bits = chosen.rounding.bits;
    uint8_t *bytes = (uint8_t *)room;
    EACH_FIELD (at, n, bytes, bits)
        pack32(bytes, n, dsa_decompose(w->at[at + n], chosen.rounding).high, bits);
    cthash_absorb(sponge, (uint8_t *)room, PACKED_BYTES(bits));
}

/* Adds the matrix's entry (i, j), which is public, times `factor` to the sum. */
static NOINLINE void add_entry(rows *it, const uint8_t *rho, size_t i, size_t j,
                               const int32_t *factor)
{
    enum { GROUP = 4, PIECE_BYTES = ENGINE_FAST ? SHAKE128_RATE : 3 * GROUP };
    _Alignas(uint32_t) uint8_t piece[PIECE_BYTES];
    start_entry(&it->sponge, rho, i, j);
    for (cell *sum = it->sum;;) {
        cthash_squeeze(&it->sponge, piece, PIECE_BYTES);
        for (const uint8_t *bytes = piece; bytes != piece + PIECE_BYTES; bytes += 3 * GROUP) {
            UNROLL_IF_FAST
            for (size_t n = 0; n < GROUP; n++) {
                const int32_t candidate = ct_opaque(load24(bytes + 3 * n) & CANDIDATE_MASK);
                if (candidate >= DSA_Q)
                    continue;
                put(sum, get(sum) + product(candidate, *factor++));
                if (++sum == it->sum + N)
                    return;
            }
        }
    }
}

/* Puts entry j of a vector in f, not yet transformed. It may use the sponge of `rows`. */
typedef engine_status loader(void *context, dsa_poly *f, size_t j);

/* Adds row i times the vector to the sum, and leaves that in f[0], transformed back and reduced.
 * The rows come in order. */
INLINE engine_status finish_row(rows *it, const uint8_t *rho, size_t i, loader *load, void *context)
{
    for (size_t j = 0; j < L; j++) {
        dsa_poly *entry = &it->f[ENGINE_FAST ? 1 + j : 0];
        if (i == 0 || !ENGINE_FAST) {
            const engine_status status = load(context, entry, j);
            if (status != ENGINE_OK)
                return status;
            ntt(entry);
        }
        add_entry(it, rho, i, j, entry->at);
    }
    UNROLL_IF_FAST
    for (size_t n = 0; n < N; n++)
        it->f->at[n] = shrink(get(&it->sum[n]));
    inverse_ntt(it->f);
    return ENGINE_OK;
}

/* SampleInBall, transformed. It uses all of `rows` but the vector, and `c` may be the sum. */
static NOINLINE void expand_challenge(rows *it, cell *c, const uint8_t *challenge)
{
    uint8_t *block = (uint8_t *)it->f;
    clear_bytes(&it->ball, sizeof it->ball);
    begin_ball(&chosen, &it->ball);
    start(&it->sponge, SHAKE256_RATE, challenge, CHALLENGE_BYTES);
    cthash_finish(&it->sponge, SHAKE_SUFFIX);
    do
        cthash_squeeze(&it->sponge, block, SHAKE256_RATE);
    while (take_ball(&it->ball.job, block));
    widen_small(it->f, &it->ball.c);
    ntt(it->f);
    put_all(c, it->f);
}

/* f ∘ c, in the scale that only inverse_ntt takes. */
static NOINLINE void times_challenge(dsa_poly *out, const dsa_poly *f, const cell *c)
{
    UNROLL_IF_FAST
    for (size_t i = 0; i < N; i++)
        out->at[i] = product(f->at[i], get(&c[i]));
}

static void hash_public_key(cthash_sponge *sponge, uint8_t *tr, const uint8_t *pk)
{
    start(sponge, SHAKE256_RATE, pk, FIXED_PUBLIC_KEY_BYTES);
    finish(sponge, SHAKE_SUFFIX, tr, TR_BYTES);
}

static void absorb_piece(void *sponge, const uint8_t *piece, size_t length)
{
    cthash_absorb(sponge, piece, length);
}

/* μ, which may be `tr`. False if the message's source failed. */
static NOINLINE bool hash_message(cthash_sponge *sponge, uint8_t *mu, const uint8_t *tr,
                                  const engine_message *message)
{
    cthash_init(sponge, &cthash_keccak_portable, SHAKE256_RATE);
    mldsa_start_mu(sponge, tr, message);
    if (!each_piece(message, absorb_piece, sponge))
        return false;
    finish(sponge, SHAKE_SUFFIX, mu, MU_BYTES);
    return true;
}

#endif
