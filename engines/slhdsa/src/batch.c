/* Verifying many signatures at once. */
#include "key.h"
#include "message.h"
#include "root.h"
#include "verify.h"

enum { MOST_LANES = 16 };

typedef struct group {
    slhdsa_claim claims[MOST_LANES];
    slhdsa_verify_item *items[MOST_LANES];
    size_t count;
} group;

static void settle(group *it)
{
    const slhdsa_kernels *kernels = it->claims->hasher->kernels;
    /* T and the paths cost the same however few lanes are in use. */
    const bool together = it->count > 1 && 2 * it->count >= kernels->lanes;
    for (size_t i = 0; together && i < it->count; i++) {
        slhdsa_claim *claim = &it->claims[i];
        const engine_message message = whole_message(&it->items[i]->message, NULL);
        (void)slhdsa_choose(claim->hasher, &claim->choice, claim->signature, &message);
        claim->signature += claim->hasher->params->n;
    }
    if (together)
        kernels->find_roots(it->claims, it->count);
    for (size_t i = 0; i < it->count; i++) {
        slhdsa_verify_item *item = it->items[i];
        if (!together)
            item->status = slhdsa_key_verify(item->key, item->signature, item->signature_length,
                                             &item->message);
        else if (!slhdsa_is_root(it->claims[i].hasher, it->claims[i].root))
            item->status = SLHDSA_ERROR_SIGNATURE;
    }
    it->count = 0;
}

slhdsa_status slhdsa_verify_batch(slhdsa_verify_item *items, size_t count)
{
    if (items == NULL && count > 0)
        return SLHDSA_ERROR_ARGUMENT;
    group it = {.count = 0};
    for (size_t i = 0; i < count; i++) {
        slhdsa_verify_item *item = &items[i];
        const slhdsa_hasher *hasher = item->key != NULL ? &item->key->hasher : NULL;
        item->status = hasher != NULL ? slhdsa_check_signed(hasher, item->signature,
                                                            item->signature_length, &item->message)
                                      : SLHDSA_ERROR_ARGUMENT;
        if (item->status != SLHDSA_OK)
            continue;
        const slhdsa_hasher *first = it.claims->hasher;
        if (it.count > 0 && (it.count == first->kernels->lanes || hasher->params != first->params ||
                             hasher->backend != first->backend))
            settle(&it);
        it.claims[it.count] = (slhdsa_claim){.hasher = hasher, .signature = item->signature};
        it.items[it.count++] = item;
    }
    if (it.count > 0)
        settle(&it);
    for (size_t i = 0; i < count; i++) {
        if (items[i].status != SLHDSA_OK)
            return items[i].status;
    }
    return SLHDSA_OK;
}
