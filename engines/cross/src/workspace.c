#include "workspace.h"

#include "hash/secrets.h"
#include "rounds.h"

/* Where each region starts. Those before `seeds` start out zeroed. */
typedef struct layout {
    size_t scratches, seeds, digests, cmt1, pieces, total;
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

static size_t piece_rounds(const cross_key *key, size_t workers)
{
    return workers > 1 ? PIECE_ROUNDS : key->params->t;
}

static size_t piece_bytes(const cross_key *key, cross_role role, size_t rounds)
{
    return role == ROLE_SIGNER ? rounds * key->rounds->vector_bytes + 3 * (size_t)PIECE_MARGIN
                               : rounds * key->params->y_bytes;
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
    const size_t rounds = piece_rounds(key, workers);
    at.pieces = reserve(&at.total, CEIL_DIV(params->t, rounds) * piece_bytes(key, role, rounds));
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
    work->bytes = at.total;
    work->workers = workers;
    work->piece_rounds = piece_rounds(key, workers);
    memcpy(work->salt, salt, params->set.digest_bytes);
    xof_init(&work->cmt1_hash, key);
    xof_init(&work->y_hash, key);
    cross_tree_init(&work->tree, params, workers > 1, base + at.seeds, base + at.digests);
    work->cmt1 = base + at.cmt1;
    work->pieces = base + at.pieces;
    work->piece_bytes = piece_bytes(key, role, work->piece_rounds);
    work->scratches = base + at.scratches;
    for (size_t worker = 0; worker < workers; worker++)
        cthash_batch_init(&cross_workspace_scratch(work, worker)->batch, key->backend->keccak,
                          params->rate);
    return work;
}

typedef struct shares {
    uint8_t *memory;
    size_t bytes, each;
} shares;

static void wipe_share(void *argument, size_t index)
{
    const shares *it = argument;
    const size_t first = index * it->each;
    cthash_wipe(it->memory + first, MIN(it->each, it->bytes - first));
}

/* Much of the memory is in other cores' caches, and one thread would take long to claim it all. */
void cross_workspace_wipe(cross_workspace *work)
{
    const engine_options *options = &work->key->options;
    shares all = {(uint8_t *)work, work->bytes, CEIL_DIV(work->bytes, work->workers)};
    if (work->workers > 1)
        options->parallel_for(options->context, work->workers, wipe_share, &all);
    else
        wipe_share(&all, 0);
}

cross_scratch *cross_workspace_scratch(const cross_workspace *work, size_t worker)
{
    return (cross_scratch *)(work->scratches + worker * scratch_bytes(work->key));
}
