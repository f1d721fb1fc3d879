/* The algebra of the rounds, compiled once for each shape (CROSS_SHAPE) and instruction set
 * (CROSS_ISA, whose folder supplies the kernels).
 *
 * Rounds go through in tiles, one step at a time for the whole tile. That fills the Keccak lanes,
 * and lets a step's stores retire before the next step loads them at other offsets. */
#include "rounds.h"

#include "key_algebra.h"

enum {
    TILE = BATCH_DEPTH,
    STREAM_BYTES = BUDGET_E + BUDGET_U,
    /* u' rarely rejects more than a few candidates. Where that leaves the last block of the budget
     * unread (rsdp256), the block is squeezed only for a round that turns out to need it. */
    LIKELY_BYTES = MIN(STREAM_BYTES, ROUND_UP(BUDGET_E + Y_BYTES + 8, RATE)),
    CMT0_INPUT_BYTES = S_BYTES + V_BYTES + DIGEST_BYTES,
};
_Static_assert(CMT0_INPUT_BYTES + KERNEL_SLACK <= BATCH_INPUT_BYTES, "cmt0 must fit the batch");

/* What a round's seed expands to. */
typedef struct round_vectors {
    _Alignas(32) fz lifted_x[CAPACITY(N)]; /* lift(x') */
    _Alignas(32) fp u[CAPACITY(N)];        /* u' */
} round_vectors;

/* The temporaries of one round of a tile. */
typedef struct round_scratch {
    round_vectors replayed;
    _Alignas(32) uint8_t stream[ROUND_UP(STREAM_BYTES, 8) + KERNEL_SLACK];
    _Alignas(32) fz short_vector[CAPACITY(D)]; /* x' or v, before it is lifted */
    _Alignas(32) fz lifted_v[CAPACITY(N)];
    _Alignas(32) fp y[CAPACITY(N)];
    _Alignas(32) fp scaled[CAPACITY(N)];
    _Alignas(32) fp s[CAPACITY(N - K)];
} round_scratch;

typedef struct tile {
    round_scratch round[TILE];
    uint8_t packed[TILE * (Y_BYTES + V_BYTES) + KERNEL_SLACK];
} tile;

INLINE const key_algebra *algebra_of(const cross_workspace *work)
{
    return (const key_algebra *)work->key->algebra;
}

static void challenge1(cross_workspace *work, const uint8_t *digest_chall1)
{
    const cross_params *params = work->params;
    uint8_t stream[MAX_CHALL1_BYTES + KERNEL_SLACK] = {0};
    fp a[CAPACITY(MAX_ROUNDS)];
    cross_xof xof;

    cross_xof_open(&xof, params, work->key->backend, digest_chall1, DOMAIN_CHALL1(params));
    cross_xof_squeeze(&xof, stream, params->chall1_bytes);
    sample_fp(a, params->t, P - 1, stream, params->chall1_bytes);
    for (size_t round = 0; round < params->t; round++)
        work->a[round] = (uint16_t)(a[round] + 1);
}

static void squeeze_streams(cross_workspace *work, round_scratch *scratch, const uint16_t *rounds,
                            size_t count, size_t bytes)
{
    cross_batch_start(&work->batch, SEED_BYTES + DIGEST_BYTES, ROUND_UP(bytes, 8));
    for (size_t i = 0; i < count; i++)
        batch_push_seed(&work->batch, round_seed(&work->tree, rounds[i]), work->salt, SEED_BYTES,
                        DOMAIN_ROUND(work->params, rounds[i]), scratch[i].stream);
    cross_batch_flush(&work->batch);
}

/* round(i, seed) for a tile of rounds, with x' lifted. */
static void expand_rounds(cross_workspace *work, round_vectors *const out[], const uint16_t *rounds,
                          size_t count)
{
    round_scratch *scratch = ((tile *)work->tile)->round;
    squeeze_streams(work, scratch, rounds, count, LIKELY_BYTES);
    for (size_t i = 0; i < count; i++) {
        const uint8_t *stream = scratch[i].stream;
        sample_fz(D < N ? scratch[i].short_vector : out[i]->lifted_x, D, stream, BUDGET_E);
        if (!sample_fp(out[i]->u, N, P, stream + BUDGET_E, LIKELY_BYTES - BUDGET_E) &&
            LIKELY_BYTES < STREAM_BYTES) {
            squeeze_streams(work, scratch + i, rounds + i, 1, STREAM_BYTES);
            sample_fp(out[i]->u, N, P, stream + BUDGET_E, BUDGET_U);
        }
    }
    for (size_t i = 0; D < N && i < count; i++)
        lift(out[i]->lifted_x, algebra_of(work), scratch[i].short_vector);
}

/* lift(v) = lift(x) - lift(x'), since lifting is linear. */
INLINE void difference(round_scratch *scratch, const key_algebra *key, const round_vectors *round)
{
    subtract_narrow(scratch->lifted_v, key->lifted_x, round->lifted_x, N, Z);
}

INLINE void pack_v(uint8_t *out, const round_scratch *scratch)
{
    pack_narrow(out, scratch->lifted_v + (N - D), D, FZ_BITS);
}

/* pack(y), for y = u' + a g^lift(x'). */
INLINE void pack_y(uint8_t *out, round_scratch *scratch, const round_vectors *round, unsigned a)
{
    FP(exponentiate)(scratch->scaled, round->lifted_x, N);
    FP(multiply_add)(scratch->y, round->u, a, scratch->scaled, N);
    fp_pack(out, scratch->y, N);
}

/* scaled = g^lift(v) * vector. */
INLINE void scale(round_scratch *scratch, const fp *vector)
{
    FP(exponentiate)(scratch->scaled, scratch->lifted_v, N);
    FP(multiply)(scratch->scaled, scratch->scaled, vector, N);
}

static void tile_syndromes(const cross_workspace *work, round_scratch *scratch, size_t count)
{
    for (size_t i = 0; i < count; i++)
        syndrome(scratch[i].s, algebra_of(work), scratch[i].scaled);
}

/* cmt0 = H(pack(s') || pack(v) || salt, 2t - 1 + i) for a tile of rounds. */
static void tile_cmt0(cross_workspace *work, const round_scratch *scratch, const uint16_t *rounds,
                      size_t count)
{
    cross_batch_start(&work->batch, CMT0_INPUT_BYTES, DIGEST_BYTES);
    for (size_t i = 0; i < count; i++) {
        uint8_t *input = batch_input(&work->batch);
        fp_pack(input, scratch[i].s, N - K);
        pack_v(input + S_BYTES, &scratch[i]);
        memcpy(input + S_BYTES + V_BYTES, work->salt, DIGEST_BYTES);
        batch_push(&work->batch, DOMAIN_HASH + DOMAIN_ROUND(work->params, rounds[i]),
                   round_cmt0(&work->tree, rounds[i]));
    }
    cross_batch_flush(&work->batch);
}

static void commit(cross_workspace *work)
{
    round_scratch *scratch = ((tile *)work->tile)->round;
    for (size_t first = 0; first < work->seeded.count; first += TILE) {
        const uint16_t *rounds = work->seeded.index + first;
        const size_t count = MIN(TILE, work->seeded.count - first);
        round_vectors *vectors[TILE];
        for (size_t i = 0; i < count; i++)
            vectors[i] = (round_vectors *)work->vectors + rounds[i];

        expand_rounds(work, vectors, rounds, count);
        for (size_t i = 0; i < count; i++) {
            difference(&scratch[i], algebra_of(work), vectors[i]);
            scale(&scratch[i], vectors[i]->u);
        }
        tile_syndromes(work, scratch, count);
        tile_cmt0(work, scratch, rounds, count);
    }
}

static void respond(cross_workspace *work, cross_xof *transcript)
{
    tile *scratch = work->tile;
    const round_vectors *vectors = work->vectors;
    for (size_t first = 0; first < work->params->t; first += TILE) {
        const size_t count = MIN(TILE, work->params->t - first);
        for (size_t i = 0; i < count; i++)
            pack_y(scratch->packed + i * Y_BYTES, &scratch->round[i], &vectors[first + i],
                   work->a[first + i]);
        cross_xof_absorb(transcript, scratch->packed, count * Y_BYTES);
    }
}

/* Computing y and v again is cheaper than keeping them for all rounds. */
static void open_rounds(cross_workspace *work, uint8_t *responses)
{
    tile *scratch = work->tile;
    for (size_t first = 0; first < work->answered.count; first += TILE) {
        const size_t count = MIN(TILE, work->answered.count - first);
        for (size_t i = 0; i < count; i++) {
            const size_t round = work->answered.index[first + i];
            const round_vectors *vectors = (const round_vectors *)work->vectors + round;
            uint8_t *packed = scratch->packed + i * (Y_BYTES + V_BYTES);
            difference(&scratch->round[i], algebra_of(work), vectors);
            pack_y(packed, &scratch->round[i], vectors, work->a[round]);
            pack_v(packed + Y_BYTES, &scratch->round[i]);
        }
        memcpy(responses + first * (Y_BYTES + V_BYTES), scratch->packed,
               count * (Y_BYTES + V_BYTES));
    }
}

static void replay(cross_workspace *work)
{
    round_scratch *scratch = ((tile *)work->tile)->round;
    round_vectors *vectors[TILE];
    for (size_t i = 0; i < TILE; i++)
        vectors[i] = &scratch[i].replayed;

    for (size_t first = 0; first < work->seeded.count; first += TILE) {
        const uint16_t *rounds = work->seeded.index + first;
        const size_t count = MIN(TILE, work->seeded.count - first);
        expand_rounds(work, vectors, rounds, count);
        for (size_t i = 0; i < count; i++)
            pack_y(work->y + (size_t)rounds[i] * Y_BYTES, &scratch[i], vectors[i],
                   work->a[rounds[i]]);
    }
}

static bool check(cross_workspace *work, const uint8_t *responses)
{
    const key_algebra *key = algebra_of(work);
    round_scratch *scratch = ((tile *)work->tile)->round;
    uint8_t *packed = ((tile *)work->tile)->packed;

    for (size_t first = 0; first < work->answered.count; first += TILE) {
        const uint16_t *rounds = work->answered.index + first;
        const size_t count = MIN(TILE, work->answered.count - first);
        /* A copy, because the unpackers read past the end, and the signature may end here. */
        memcpy(packed, responses + first * (Y_BYTES + V_BYTES), count * (Y_BYTES + V_BYTES));
        for (size_t i = 0; i < count; i++) {
            const uint8_t *y = packed + i * (Y_BYTES + V_BYTES);
            if (!unpack_fp(scratch[i].y, y, N) ||
                !unpack_fz(scratch[i].short_vector, y + Y_BYTES, D))
                return false;
            lift(scratch[i].lifted_v, key, scratch[i].short_vector);
        }
        for (size_t i = 0; i < count; i++)
            scale(&scratch[i], scratch[i].y);
        tile_syndromes(work, scratch, count);
        for (size_t i = 0; i < count; i++)
            FP(multiply_add)(scratch[i].s, scratch[i].s, P - work->a[rounds[i]], key->s, N - K);
        tile_cmt0(work, scratch, rounds, count);
    }
    return true;
}

const cross_rounds CONCAT(CONCAT(cross_rounds_, CROSS_ISA), CONCAT(_, CROSS_SHAPE)) = {
    .key_bytes = sizeof(key_algebra),
    .tile_bytes = sizeof(tile),
    .round_bytes = sizeof(round_vectors),
    .expand_matrices = expand_matrices,
    .derive_syndrome = derive_syndrome,
    .load_syndrome = load_syndrome,
    .challenge1 = challenge1,
    .commit = commit,
    .respond = respond,
    .open = open_rounds,
    .replay = replay,
    .check = check,
};
