#include "workspace.h"

#include <stdlib.h>

#include "rounds.h"
#include "secrets.h"

/* Appends a region to an allocation of `*total` bytes, and returns where it starts. */
static size_t reserve(size_t *total, size_t bytes)
{
    const size_t start = *total;
    *total += ROUND_UP(bytes, ALIGNMENT);
    return start;
}

cross_workspace *cross_workspace_new(const cross_key *key, cross_role role, const uint8_t *salt)
{
    const cross_params *params = key->params;
    const size_t nodes = cross_tree_capacity(params);
    const bool signer = role == ROLE_SIGNER;

    size_t total = 0;
    reserve(&total, sizeof(cross_workspace));
    const size_t tile = reserve(&total, key->rounds->tile_bytes);
    const size_t zeroed = total;
    const size_t seeds = reserve(&total, nodes * params->seed_bytes);
    const size_t digests = reserve(&total, nodes * params->set.digest_bytes);
    const size_t cmt1 = reserve(&total, params->t * params->set.digest_bytes);
    const size_t by_round = reserve(&total, signer ? params->t * key->rounds->round_bytes
                                                   : params->t * params->y_bytes + KERNEL_SLACK);

    cross_workspace *work = aligned_alloc(ALIGNMENT, total);
    if (work == NULL)
        return NULL;
    uint8_t *base = (uint8_t *)work;
    memset(base, 0, zeroed);
    work->key = key;
    work->params = params;
    work->batch.params = params;
    work->batch.backend = key->backend;
    memcpy(work->salt, salt, params->set.digest_bytes);
    cross_tree_init(&work->tree, params, base + seeds, base + digests);
    work->tile = base + tile;
    work->cmt1 = base + cmt1;
    if (signer) {
        work->vectors = base + by_round;
        work->secret_bytes = total;
    } else {
        work->y = base + by_round;
    }
    return work;
}

void cross_workspace_free(cross_workspace *work)
{
    if (work->secret_bytes > 0) {
        cross_wipe(work, work->secret_bytes);
        cross_wipe_stack();
    }
    free(work);
}
