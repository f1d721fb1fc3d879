/* The algebra of the rounds, compiled once for each shape (CROSS_SHAPE) and instruction set
 * (CROSS_ISA, whose folder supplies the kernels).
 *
 * Rounds go through in tiles, one step at a time for the whole tile. That fills the Keccak lanes,
 * and lets a step's stores retire before the next step loads them at other offsets. */
#include "rounds.h"

#include "key_algebra.h"

enum {
    TILE = MAX_LANES,
    /* With the domain separator, this many bytes of cmt0's input come before its last word. */
    CMT0_OWN_BYTES = (CMT0_INPUT_BYTES + 2) / 8 * 8,
};
_Static_assert(KERNEL_SLACK <= Y_BYTES, "packing a y must overrun no more than the next one");

/* The vectors of consecutive rounds have no slack between them, to spare the cache, so they must be
 * written in rising order. */
enum {
    U_STRIDE = ROUND_UP(N, VECTOR_ALIGNMENT / sizeof(fp)),
    X_STRIDE = ROUND_UP(N, VECTOR_ALIGNMENT),
};
_Static_assert((CAPACITY(N) - U_STRIDE) * sizeof(fp) <= PIECE_MARGIN &&
                   CAPACITY(N) - X_STRIDE <= PIECE_MARGIN,
               "the margin must hold the last vector's slack");

typedef struct tile {
    round_scratch round[TILE];
    ALIGNED fp replayed_u[(TILE - 1) * U_STRIDE + CAPACITY(N)];
    ALIGNED fz replayed_x[(TILE - 1) * X_STRIDE + CAPACITY(N)];
    uint8_t packed[TILE * RESPONSE_BYTES + KERNEL_SLACK];
} tile;

INLINE tile *tile_of(cross_scratch *scratch)
{
    return (tile *)scratch->tile;
}

INLINE const key_algebra *algebra_of(const cross_workspace *work)
{
    return (const key_algebra *)work->key->algebra;
}

INLINE round_vectors vectors_at(round_vectors first, size_t index)
{
    return (round_vectors){first.u + index * U_STRIDE, first.x + index * X_STRIDE};
}

/* The signer's vectors, from `round` to the end of its piece. */
INLINE round_vectors kept_vectors(const cross_workspace *work, size_t round)
{
    fp *u = (fp *)(piece_of(work, round) + PIECE_MARGIN);
    fz *x = (fz *)(u + work->piece_rounds * U_STRIDE) + PIECE_MARGIN;
    return vectors_at((round_vectors){u, x}, place_in_piece(work, round));
}

static void challenge1(cross_workspace *work)
{
    const cross_params *params = work->params;
    fp a[CAPACITY(MAX_ROUNDS)];
    sample_fp(a, params->t, P - 1, work->stream, params->chall1_bytes);
    for (size_t round = 0; round < params->t; round++)
        work->a[round] = (uint16_t)(a[round] + 1);
}

static void squeeze_streams(const cross_workspace *work, cthash_batch *batch, round_scratch *round,
                            const uint16_t *rounds, size_t count, size_t bytes)
{
    xof_start_seeds(batch, SEED_BYTES, work->salt, ROUND_UP(bytes, 8));
    for (size_t i = 0; i < count; i++)
        xof_push(batch, round_seed(&work->tree, rounds[i]), DOMAIN_ROUND(work->params, rounds[i]),
                 round[i].stream);
    cthash_batch_flush(batch);
}

/* round(i, seed) for a tile of rounds, with x' lifted. */
static void expand_rounds(const cross_workspace *work, cross_scratch *scratch, round_vectors out,
                          const uint16_t *rounds, size_t count)
{
    round_scratch *round = tile_of(scratch)->round;
    squeeze_streams(work, &scratch->batch, round, rounds, count, LIKELY_BYTES);
    for (size_t i = 0; i < count; i++) {
        const round_vectors vectors = vectors_at(out, i);
        sample_x(&round[i], vectors);
        if (!sample_u(&round[i], vectors, LIKELY_BYTES) && LIKELY_BYTES < STREAM_BYTES) {
            squeeze_streams(work, &scratch->batch, round + i, rounds + i, 1, STREAM_BYTES);
            sample_u(&round[i], vectors, STREAM_BYTES);
        }
    }
    for (size_t i = 0; i < count; i++)
        lift_x(&round[i], vectors_at(out, i), &algebra_of(work)->matrices);
}

static void tile_syndromes(const cross_workspace *work, round_scratch *round, size_t count)
{
    for (size_t i = 0; i < count; i++)
        syndrome(round[i].s, &algebra_of(work)->matrices, round[i].scaled);
}

/* cmt0 = H(pack(s') || pack(v) || salt, 2t - 1 + i) for a tile of rounds. */
static void tile_cmt0(cross_workspace *work, cross_scratch *scratch, const uint16_t *rounds,
                      size_t count)
{
    round_scratch *round = tile_of(scratch)->round;
    for (size_t i = 0; i < count; i++) {
        uint8_t *input = round[i].cmt0_input;
        const size_t domain = DOMAIN_HASH + DOMAIN_ROUND(work->params, rounds[i]);
        pack_cmt0_input(&round[i], work->salt);
        store_le64(input + CMT0_INPUT_BYTES, cthash_last_word(domain, 2, SHAKE_SUFFIX));
        store_le64(input + CMT0_INPUT_BYTES + 8, 0);
    }
    cthash_batch_start(&scratch->batch, CMT0_OWN_BYTES, NULL, 0, DIGEST_BYTES);
    for (size_t i = 0; i < count; i++)
        cthash_batch_push(&scratch->batch, round[i].cmt0_input,
                          load_le64(round[i].cmt0_input + CMT0_OWN_BYTES),
                          round_cmt0(&work->tree, rounds[i]));
    cthash_batch_flush(&scratch->batch);
}

static void commit(cross_workspace *work, cross_scratch *scratch, round_range piece)
{
    round_scratch *round = tile_of(scratch)->round;
    for (size_t first = piece.first, count = 0; first < piece.end; first += count) {
        const uint16_t *rounds = work->seeded + first;
        count = MIN(cthash_batch_fit(&scratch->batch), piece.end - first);
        const round_vectors kept = kept_vectors(work, first);
        expand_rounds(work, scratch, kept, rounds, count);
        for (size_t i = 0; i < count; i++) {
            difference(&round[i], work->key->secret->lifted_x, vectors_at(kept, i).x);
            scale(&round[i], vectors_at(kept, i).u);
        }
        tile_syndromes(work, round, count);
        tile_cmt0(work, scratch, rounds, count);
    }
}

/* A pack(y) is smaller than a u', and starts a margin ahead, so it never reaches a later round's.
 */
static void respond(cross_workspace *work, cross_scratch *scratch, round_range piece)
{
    uint8_t *y = round_y(work, piece.first);
    round_vectors kept = kept_vectors(work, piece.first);
    for (size_t i = piece.first; i < piece.end; i++, y += Y_BYTES, kept = vectors_at(kept, 1))
        pack_y(y, tile_of(scratch)->round, kept, work->a[i]);
}

/* Computing v again is cheaper than keeping it for all rounds. */
static void open_rounds(cross_workspace *work, cross_scratch *scratch, round_range range,
                        uint8_t *responses)
{
    const round_list answered = answered_in(work, range);
    round_scratch *round = tile_of(scratch)->round;
    uint8_t *packed = tile_of(scratch)->packed;
    for (size_t first = 0; first < answered.count; first += TILE) {
        const uint16_t *rounds = answered.index + first;
        const size_t count = MIN(TILE, answered.count - first);
        for (size_t i = 0; i < count; i++)
            difference(&round[i], work->key->secret->lifted_x, kept_vectors(work, rounds[i]).x);
        for (size_t i = 0; i < count; i++) {
            memcpy(packed + i * RESPONSE_BYTES, round_y(work, rounds[i]), Y_BYTES);
            pack_v(packed + i * RESPONSE_BYTES + Y_BYTES, &round[i]);
        }
        memcpy(responses + (answered.before + first) * RESPONSE_BYTES, packed,
               count * RESPONSE_BYTES);
    }
}

static void replay(cross_workspace *work, cross_scratch *scratch, round_range range)
{
    const round_list seeded = seeded_in(work, range);
    tile *it = tile_of(scratch);
    const round_vectors replayed = {it->replayed_u, it->replayed_x};
    for (size_t first = 0; first < seeded.count; first += TILE) {
        const uint16_t *rounds = seeded.index + first;
        const size_t count = MIN(TILE, seeded.count - first);
        expand_rounds(work, scratch, replayed, rounds, count);
        for (size_t i = 0; i < count; i++) {
            /* Packing overruns into the next round, which the last of the range must not. */
            const bool last = rounds[i] + 1U == range.end;
            uint8_t *y = round_y(work, rounds[i]);
            pack_y(last ? it->packed : y, &it->round[i], vectors_at(replayed, i),
                   work->a[rounds[i]]);
            if (last)
                memcpy(y, it->packed, Y_BYTES);
        }
    }
}

static bool check(cross_workspace *work, cross_scratch *scratch, round_range range,
                  const uint8_t *responses)
{
    const key_algebra *key = algebra_of(work);
    const round_list answered = answered_in(work, range);
    round_scratch *round = tile_of(scratch)->round;
    uint8_t *packed = tile_of(scratch)->packed;

    for (size_t first = 0, count = 0; first < answered.count; first += count) {
        const uint16_t *rounds = answered.index + first;
        count = MIN(cthash_batch_fit(&scratch->batch), answered.count - first);
        /* A copy, because the unpackers read past the end, and the signature may end here. */
        memcpy(packed, responses + (answered.before + first) * RESPONSE_BYTES,
               count * RESPONSE_BYTES);
        for (size_t i = 0; i < count; i++) {
            if (!unpack_response(&round[i], &key->matrices, packed + i * RESPONSE_BYTES))
                return false;
        }
        for (size_t i = 0; i < count; i++)
            scale(&round[i], round[i].y);
        tile_syndromes(work, round, count);
        for (size_t i = 0; i < count; i++)
            subtract_syndrome(&round[i], work->a[rounds[i]], key->s);
        tile_cmt0(work, scratch, rounds, count);
    }
    return true;
}

const cross_rounds CONCAT(CONCAT(cross_rounds_, CROSS_ISA), CONCAT(_, CROSS_SHAPE)) = {
    .key_bytes = sizeof(key_algebra),
    .tile_bytes = sizeof(tile),
    .vector_bytes = U_STRIDE * sizeof(fp) + X_STRIDE,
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
