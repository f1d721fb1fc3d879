#include "work.h"

#include "hash/secrets.h"
#include "round.h"

_Static_assert(_Alignof(stream_work) <= STREAM_ALIGNMENT, "it is the first region");

#ifdef ENGINE_SET
inline __attribute__((always_inline)) const cross_stream_round *
cross_stream_round_of(const cross_params *params)
{
    (void)params;
    return &CONCAT(cross_stream_round_, CROSS_SHAPE);
}
#else
/* The build lists its shapes as X(shape) X(shape)... */
#define X(shape) extern const cross_stream_round cross_stream_round_##shape;
CROSS_STREAM_SHAPES
#undef X

const cross_stream_round *cross_stream_round_of(const cross_params *params)
{
#define X(shape) [SHAPE_INDEX_##shape] = &cross_stream_round_##shape,
    static const cross_stream_round *const by_shape[SHAPE_COUNT] = {CROSS_STREAM_SHAPES};
#undef X
    return by_shape[params->shape];
}
#endif

/* Where each region starts. Those before `matrices` start out zeroed. */
typedef struct layout {
    size_t key, scratch, a, seeded, matrices, cmt0, total;
} layout;

static layout lay_out(const cross_params *params, cross_stream_task task)
{
    const cross_stream_round *round = cross_stream_round_of(params);
    const size_t shuffle = params->t * sizeof(uint16_t) + params->chall2_bytes + SHUFFLE_SLACK;
    layout at = {.key = ROUND_UP(sizeof(stream_work), STREAM_ALIGNMENT)};
    at.scratch = at.key + ROUND_UP(round->key_bytes, STREAM_ALIGNMENT);
    at.a = at.scratch + MAX(round->scratch_bytes, shuffle);
    at.seeded = at.a + params->t * round->element_bytes;
    at.matrices = at.seeded + params->t * sizeof(bool);
    at.cmt0 = at.matrices + (task == CROSS_STREAM_VERIFY_EXPANDED ? 0 : round->matrix_bytes);
    at.total =
        at.cmt0 + (task == CROSS_STREAM_SIGN_FASTER ? params->t * params->set.digest_bytes : 0);
    return at;
}

size_t cross_stream_memory_bytes(const cross_set *set, cross_stream_task task)
{
    if (set == NULL || cross_stream_round_of(params_of(set)) == NULL ||
        (unsigned)task > CROSS_STREAM_SIGN_FASTER)
        return 0;
    return lay_out(params_of(set), task).total + STREAM_ALIGNMENT - 1;
}

cross_status cross_stream_start(stream_work **started, const cross_set *set, cross_stream_task task,
                                void *memory, size_t length)
{
    const cross_params *params = params_of(set);
    if (cross_stream_round_of(params) == NULL)
        return CROSS_ERROR_LEFT_OUT;
    if (length < cross_stream_memory_bytes(set, task))
        return CROSS_ERROR_MEMORY;
    if (memory == NULL)
        return CROSS_ERROR_ARGUMENT;

    const layout at = lay_out(params, task);
    uint8_t *base = (uint8_t *)memory + -(uintptr_t)memory % STREAM_ALIGNMENT;
    stream_work *work = *started = memset(base, 0, at.matrices);
    work->params = params;
    work->bytes = at.total;
    cthash_init(&work->xof, &cthash_keccak_portable, params->rate);
    work->cmt1_hash = work->y_hash = work->xof;
    cross_walk_init(&work->walk, params, work->salt, &work->xof);
    work->key = base + at.key;
    work->scratch = base + at.scratch;
    work->a = base + at.a;
    work->seeded = (bool *)(base + at.seeded);
    work->own_matrices = base + at.matrices;
    work->cmt0 = task == CROSS_STREAM_SIGN_FASTER ? base + at.cmt0 : NULL;
    return CROSS_OK;
}

void cross_stream_cmt1(stream_work *work, size_t round, const uint8_t *seed, uint8_t *cmt1)
{
    cross_walk_open(&work->walk, &work->xof, seed, DOMAIN_HASH + DOMAIN_ROUND(PARAMS(work), round));
    cthash_squeeze(&work->xof, cmt1, PARAMS(work)->set.digest_bytes);
}

void cross_stream_challenge1(stream_work *work, const uint8_t *digest)
{
    const cross_params *params = PARAMS(work);
    const size_t size = params->set.digest_bytes;
    xof_restart(&work->xof);
    cthash_absorb(&work->xof, digest, size);
    cthash_absorb(&work->xof, work->digest_cmt, size);
    cthash_absorb(&work->xof, work->salt, size);
    xof_digest(&work->xof, params, work->digest_chall1);
    /* Anyone can compute digest_chall1 from the message and the signature. */
    ct_declassify(work->digest_chall1, size);
    xof_open(&work->xof, params, work->digest_chall1, DOMAIN_CHALL1(params));
    round_of(work)->challenge1(work);
}

void cross_stream_challenge2_vartime(stream_work *work)
{
    const cross_params *params = PARAMS(work);
    uint16_t *offsets = work->scratch;
    uint8_t *stream = (uint8_t *)(offsets + params->t);
    xof_open(&work->xof, params, work->digest_chall2, DOMAIN_CHALL2(params));
    cthash_squeeze(&work->xof, stream, params->chall2_bytes);
    cross_shuffle_vartime(params, work->seeded, stream, offsets);
}

void cross_stream_hash_y(stream_work *work, size_t round, const uint8_t *seed)
{
    round_of(work)->respond(work, round, seed, false);
    cthash_absorb(&work->y_hash, work->scratch, PARAMS(work)->y_bytes);
}
