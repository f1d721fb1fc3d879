/* The calls that sign and verify digests. A single one is a batch of one.
 *
 * Items go through in groups: neighbours of one set and back end, as many as there are lanes. */
#include <stdlib.h>

#include "hash/secrets.h"
#include "sign.h"
#include "verify.h"

static bool joins_group(const cross_key *key, const cross_key *first, size_t size)
{
    return key->params == first->params && key->backend == first->backend &&
           size < first->backend->keccak->wide->lanes;
}

/* What grouping needs of either kind of item. */
typedef struct item_view {
    const cross_key *key;
    cross_status *status;
    cross_status verdict; /* on its arguments */
} item_view;

typedef item_view item_viewer(void *items, size_t index);
/* `alone` says that the batch has no other item. */
typedef void group_runner(void *items, const size_t members[], size_t size, bool alone);

INLINE cross_status run_batch(void *items, size_t count, item_viewer *view, group_runner *run)
{
    if (items == NULL && count > 0)
        return CROSS_ERROR_ARGUMENT;
    for (size_t next = 0; next < count;) {
        size_t members[MAX_LANES];
        size_t size = 0;
        for (; next < count; next++) {
            const item_view item = view(items, next);
            *item.status = item.verdict;
            if (item.verdict != CROSS_OK)
                continue;
            if (size > 0 && !joins_group(item.key, view(items, members[0]).key, size))
                break;
            members[size++] = next;
        }
        if (size > 0)
            run(items, members, size, count == 1);
    }
    cross_status first = CROSS_OK;
    for (size_t i = 0; i < count && first == CROSS_OK; i++)
        first = *view(items, i).status;
    return first;
}

/* The workspaces of a group share an allocation, which malloc then keeps for the next group. */
typedef struct group_memory {
    uint8_t *base;
    size_t stride;
    size_t workers;
} group_memory;

static group_memory allocate_group(const cross_key *key, cross_role role, size_t size, bool alone)
{
    const size_t workers = alone ? cross_key_workers(key) : 1;
    const size_t stride = cross_workspace_bytes(key, role, workers);
    return (group_memory){aligned_alloc(ALIGNMENT, size * stride), stride, workers};
}

static cross_status check_signing(const cross_sign_item *item)
{
    if (item->key == NULL || item->signature == NULL || !cross_is_digest(item->digest))
        return CROSS_ERROR_ARGUMENT;
    return item->key->secret ? CROSS_OK : CROSS_ERROR_NO_SECRET;
}

static item_view view_signing(void *items, size_t index)
{
    cross_sign_item *item = (cross_sign_item *)items + index;
    return (item_view){item->key, &item->status, check_signing(item)};
}

static NOINLINE void sign_group(void *batch, const size_t members[], size_t size, bool alone)
{
    cross_sign_item *items = batch;
    const group_memory memory = allocate_group(items[members[0]].key, ROLE_SIGNER, size, alone);
    uint8_t drawn[MAX_LANES][CROSS_MAX_RANDOMNESS_BYTES];
    cross_workspace *works[MAX_LANES];
    const uint8_t *root_seeds[MAX_LANES];
    const uint8_t *digests[MAX_LANES];
    uint8_t *signatures[MAX_LANES];

    size_t count = 0;
    for (size_t i = 0; i < size; i++) {
        cross_sign_item *item = &items[members[i]];
        if (memory.base == NULL)
            item->status = CROSS_ERROR_MEMORY;
        else if (item->randomness == NULL)
            item->status = cross_draw_hedged(item->key, drawn[i], item->digest);
        if (item->status != CROSS_OK)
            continue;
        const uint8_t *randomness = item->randomness ? item->randomness : drawn[i];
        works[count] =
            cross_workspace_init(memory.base + count * memory.stride, item->key, ROLE_SIGNER,
                                 memory.workers, randomness + item->key->params->seed_bytes);
        root_seeds[count] = randomness;
        digests[count] = item->digest;
        signatures[count++] = item->signature;
    }
    if (count > 0) {
        cross_sign_commit(works, root_seeds, count, cross_phase_spread);
        cross_sign_respond(works, signatures, digests, count);
    }
    for (size_t i = 0; i < count; i++)
        cross_workspace_wipe(works[i]);
    free(memory.base);
}

cross_status cross_sign_batch(cross_sign_item *items, size_t count)
{
    const cross_status status = run_batch(items, count, view_signing, sign_group);
    cthash_wipe_stack();
    return status;
}

cross_status cross_sign_digest(const cross_key *key, uint8_t *signature, const uint8_t *digest,
                               const uint8_t *randomness)
{
    cross_sign_item item = {key, signature, digest, randomness, CROSS_OK};
    return randomness ? cross_sign_batch(&item, 1) : CROSS_ERROR_ARGUMENT;
}

cross_status cross_sign_digest_hedged(const cross_key *key, uint8_t *signature,
                                      const uint8_t *digest)
{
    cross_sign_item item = {key, signature, digest, NULL, CROSS_OK};
    return cross_sign_batch(&item, 1);
}

static cross_status check_verifying(const cross_verify_item *item)
{
    if (item->key == NULL || !cross_is_digest(item->digest))
        return CROSS_ERROR_ARGUMENT;
    if (item->signature_length != item->key->params->set.signature_bytes)
        return CROSS_ERROR_SIGNATURE_LENGTH;
    return item->signature ? CROSS_OK : CROSS_ERROR_ARGUMENT;
}

static item_view view_verifying(void *items, size_t index)
{
    cross_verify_item *item = (cross_verify_item *)items + index;
    return (item_view){item->key, &item->status, check_verifying(item)};
}

static void verify_group(void *batch, const size_t members[], size_t size, bool alone)
{
    cross_verify_item *items[MAX_LANES] = {NULL};
    for (size_t i = 0; i < size; i++)
        items[i] = (cross_verify_item *)batch + members[i];
    const group_memory memory = allocate_group(items[0]->key, ROLE_VERIFIER, size, alone);
    if (memory.base == NULL) {
        for (size_t i = 0; i < size; i++)
            items[i]->status = CROSS_ERROR_MEMORY;
        return;
    }
    const size_t salt = cross_signature_layout(items[0]->key->params).salt;
    cross_workspace *works[MAX_LANES];
    for (size_t i = 0; i < size; i++)
        works[i] = cross_workspace_init(memory.base + i * memory.stride, items[i]->key,
                                        ROLE_VERIFIER, memory.workers, items[i]->signature + salt);
    cross_verify_vartime(works, items, size);
    free(memory.base);
}

cross_status cross_verify_batch(cross_verify_item *items, size_t count)
{
    return run_batch(items, count, view_verifying, verify_group);
}

cross_status cross_verify_digest(const cross_key *key, const uint8_t *signature,
                                 size_t signature_length, const uint8_t *digest)
{
    cross_verify_item item = {key, signature, signature_length, digest, CROSS_OK};
    return cross_verify_batch(&item, 1);
}
