#include "workspace.h"

#include "rounds.h"

/* Where each region starts. Those before `seeds` start out zeroed. */
typedef struct layout {
    size_t scratches, seeds, digests, cmt1, y, exponents, total;
} layout;

/* Appends a region to an allocation of `*total` bytes, and returns where it starts. */
static size_t reserve(size_t *total, size_t bytes)
{
    const size_t start = *total;
    *total += ROUND_UP(bytes, ALIGNMENT);
    return start;
}

static size_t scratch_bytes(const cross_key *key)
{
    return ROUND_UP(sizeof(cross_scratch) + key->rounds->tile_bytes, ALIGNMENT);
}

static size_t y_stride(const cross_key *key, cross_role role)
{
    return role == ROLE_SIGNER ? key->rounds->u_bytes : key->params->y_bytes;
}

static layout lay_out(const cross_key *key, cross_role role, size_t workers)
{
    const cross_params *params = key->params;
    const size_t nodes = cross_tree_capacity(params);
    layout at = {0};
    reserve(&at.total, sizeof(cross_workspace));
    at.scratches = reserve(&at.total, workers * scratch_bytes(key));
    at.seeds = reserve(&at.total, nodes * params->seed_bytes);
    at.digests = reserve(&at.total, nodes * params->set.digest_bytes);
    at.cmt1 = reserve(&at.total, params->t * params->set.digest_bytes);
    at.y = reserve(&at.total, params->t * y_stride(key, role));
    if (role == ROLE_SIGNER)
        at.exponents = reserve(&at.total, params->t * key->rounds->exponent_bytes);
    return at;
}

size_t cross_key_workers(const cross_key *key)
{
    const size_t pieces = CEIL_DIV(key->params->t, PIECE_ROUNDS);
    return key->options.threads > 1 ? MIN(key->options.threads, pieces) : 1;
}

size_t cross_workspace_bytes(const cross_key *key, cross_role role, size_t workers)
{
    return lay_out(key, role, workers).total;
}

cross_workspace *cross_workspace_init(void *memory, const cross_key *key, cross_role role,
                                      size_t workers, const uint8_t *salt)
{
    const cross_params *params = key->params;
    const layout at = lay_out(key, role, workers);
    uint8_t *base = memset(memory, 0, at.seeds);
    cross_workspace *work = memory;

    work->key = key;
    work->params = params;
    work->workers = workers;
    work->piece_rounds = workers > 1 ? PIECE_ROUNDS : params->t;
    memcpy(work->salt, salt, params->set.digest_bytes);
    xof_init(&work->cmt1_hash, key);
    xof_init(&work->y_hash, key);
    cross_tree_init(&work->tree, params, workers > 1, base + at.seeds, base + at.digests);
    work->cmt1 = base + at.cmt1;
    work->y = base + at.y;
    work->y_stride = y_stride(key, role);
    work->exponents = role == ROLE_SIGNER ? base + at.exponents : NULL;
    work->scratches = base + at.scratches;
    for (size_t worker = 0; worker < workers; worker++)
        cthash_batch_init(&cross_workspace_scratch(work, worker)->batch, key->backend->keccak,
                          params->rate);
    return work;
}

cross_scratch *cross_workspace_scratch(const cross_workspace *work, size_t worker)
{
    return (cross_scratch *)(work->scratches + worker * scratch_bytes(work->key));
}
