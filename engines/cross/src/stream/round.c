/* The steps of steps.h on a single round, compiled once for each shape (CROSS_SHAPE). */
#include "round.h"

#include "steps.h"

typedef struct key_vectors {
    fp s[CAPACITY(N - K)];
    fz lifted_x[CAPACITY(N)]; /* the signer's */
} key_vectors;

typedef struct lone_round {
    uint8_t response[RESPONSE_BYTES + KERNEL_SLACK];
    round_scratch round;
    fp u[CAPACITY(N)];
    fz x[CAPACITY(N)];
} lone_round;

_Static_assert(RESPONSE_BYTES <= CROSS_MAX_PIECE_BYTES, "cross.h promises this");
_Static_assert(_Alignof(lone_round) <= STREAM_ALIGNMENT, "the regions must suit their contents");

INLINE const key_matrices *matrices_of(const stream_work *work)
{
    return (const key_matrices *)work->matrices;
}

INLINE round_vectors vectors_of(lone_round *it)
{
    return (round_vectors){it->u, it->x};
}

/* sample(stream, budget, q, count), a few candidates at a time. The elements are stored as a
 * matrix's are. Past its budget, the stream reads as zero. */
static NOINLINE void sample_long(uint8_t *out, size_t count, unsigned q, cthash_sponge *xof,
                                 size_t budget)
{
    /* Elements of F_509 have 9 bits. All else that comes here has 7. */
    const bool wide = FP_BITS == 9 && q > Z;
    enum { CANDIDATES = 32 };
    uint8_t stream[CANDIDATES / 8 * FP_BITS + KERNEL_SLACK];
    uint16_t kept[CAPACITY(CANDIDATES)];

    while (count > 0 || budget > 0) {
        const size_t bytes = MIN(budget, (size_t)CANDIDATES / 8 * (wide ? 9 : 7));
        memset(stream, 0, sizeof stream);
        cthash_squeeze(xof, stream, bytes);
        budget -= bytes;
        const size_t found =
            wide ? sample_wide(kept, CANDIDATES, q, stream, CANDIDATES)
                 : sample_narrow((uint8_t *)kept, CANDIDATES, 7, q, stream, CANDIDATES);
        const size_t taken = MIN(found, count);
        if (wide)
            f509_arrange(out, kept, 1, taken);
        else
            f127_arrange(out, (uint8_t *)kept, 1, taken);
        out += wide ? 2 * taken : taken;
        count -= taken;
    }
}

static void expand_matrices(uint8_t *matrices, cthash_sponge *xof)
{
    key_matrices *key = memset(matrices, 0, sizeof *key);
    if (D < N)
        sample_long(key->w, (size_t)D * (N - D), Z, xof, BUDGET_W);
    sample_long(key->v, (size_t)K * (N - K), P, xof, BUDGET_V);
}

static void derive_syndrome(stream_work *work, uint8_t *packed_s)
{
    key_vectors *key = work->key;
    sample_secret(key->lifted_x, key->s, packed_s, matrices_of(work), &work->xof);
}

static bool load_syndrome(stream_work *work, const uint8_t *packed_s)
{
    fp discarded[CAPACITY(N - K)];
    return unpack_syndrome(work ? ((key_vectors *)work->key)->s : discarded, packed_s);
}

static void challenge1(stream_work *work)
{
    sample_long(work->a, PARAMS(work)->t, P - 1, &work->xof, PARAMS(work)->chall1_bytes);
}

INLINE unsigned challenge_of(const stream_work *work, size_t round)
{
    return 1 + (sizeof(fp) == 1 ? work->a[round] : f509_entry(work->a, round));
}

/* round(i, seed), with x' lifted. The signer also gets lift(v). */
static NOINLINE void expand(stream_work *work, size_t round, const uint8_t *seed, bool with_v)
{
    enum { LAST_BYTES = STREAM_BYTES - LIKELY_BYTES };
    const key_vectors *key = work->key;
    lone_round *it = work->scratch;
    cross_walk_open(&work->walk, &work->xof, seed, DOMAIN_ROUND(PARAMS(work), round));
    cthash_squeeze(&work->xof, it->round.stream, LIKELY_BYTES);
    sample_x(&it->round, vectors_of(it));
    if (!sample_u(&it->round, vectors_of(it), LIKELY_BYTES) && LAST_BYTES > 0) {
        cthash_squeeze(&work->xof, it->round.stream + LIKELY_BYTES, LAST_BYTES);
        sample_u(&it->round, vectors_of(it), STREAM_BYTES);
    }
    lift_x(&it->round, vectors_of(it), matrices_of(work));
    if (with_v)
        difference(&it->round, key->lifted_x, it->x);
}

static NOINLINE void scaled_syndrome(const stream_work *work, round_scratch *round,
                                     const fp *vector)
{
    scale(round, vector);
    syndrome(round->s, matrices_of(work), round->scaled);
}

static NOINLINE void hash_cmt0(stream_work *work, size_t round, uint8_t *cmt0)
{
    lone_round *it = work->scratch;
    pack_cmt0_input(&it->round, work->salt);
    xof_restart(&work->xof);
    cthash_absorb(&work->xof, it->round.cmt0_input, CMT0_INPUT_BYTES);
    xof_finish(&work->xof, DOMAIN_HASH + DOMAIN_ROUND(PARAMS(work), round));
    cthash_squeeze(&work->xof, cmt0, DIGEST_BYTES);
}

static void commit(stream_work *work, size_t round, const uint8_t *seed, uint8_t *cmt0)
{
    lone_round *it = work->scratch;
    expand(work, round, seed, true);
    scaled_syndrome(work, &it->round, it->u);
    hash_cmt0(work, round, cmt0);
}

static void respond(stream_work *work, size_t round, const uint8_t *seed, bool open)
{
    lone_round *it = work->scratch;
    expand(work, round, seed, open);
    pack_y(it->response, &it->round, vectors_of(it), challenge_of(work, round));
    if (open)
        pack_v(it->response + Y_BYTES, &it->round);
}

static bool check(stream_work *work, size_t round, uint8_t *cmt0)
{
    const key_vectors *key = work->key;
    lone_round *it = work->scratch;
    if (!unpack_response(&it->round, matrices_of(work), it->response))
        return false;
    scaled_syndrome(work, &it->round, it->round.y);
    subtract_syndrome(&it->round, challenge_of(work, round), key->s);
    hash_cmt0(work, round, cmt0);
    return true;
}

const cross_stream_round CONCAT(cross_stream_round_, CROSS_SHAPE) = {
    .matrix_bytes = sizeof(key_matrices),
    .key_bytes = sizeof(key_vectors),
    .scratch_bytes = sizeof(lone_round),
    .element_bytes = sizeof(fp),
    .expand_matrices = expand_matrices,
    .derive_syndrome = derive_syndrome,
    .load_syndrome = load_syndrome,
    .challenge1 = challenge1,
    .commit = commit,
    .respond = respond,
    .check = check,
};
