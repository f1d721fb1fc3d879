/* What only CROSS has: batches, and signatures that are prepared before their message. */
#include "cross.h"

#include <stdlib.h>

#include "bench.h"

typedef struct extra {
    contestant loaded; /* which owns the key */
    const cross_set *set;
    cross_key *key;
    cross_prepared *timed, *warm_up;
    uint8_t digests[BATCH][CROSS_MAX_DIGEST_BYTES];
    uint8_t signatures[BATCH][CROSS_MAX_SIGNATURE_BYTES];
} extra;

static const uint8_t *digest(extra *it, size_t index)
{
    cross_message state;
    cross_message_init(&state, it->set);
    cross_message_update(&state, bench_message, MESSAGE_BYTES);
    cross_message_digest(&state, it->digests[index]);
    return it->digests[index];
}

static bool sign_batch(void *context)
{
    extra *it = context;
    cross_sign_item items[BATCH];
    for (size_t i = 0; i < BATCH; i++)
        items[i] = (cross_sign_item){
            .key = it->key, .signature = it->signatures[i], .digest = digest(it, i)};
    return cross_sign_batch(items, BATCH) == CROSS_OK;
}

static bool verify_batch(void *context)
{
    extra *it = context;
    cross_verify_item items[BATCH];
    for (size_t i = 0; i < BATCH; i++)
        items[i] = (cross_verify_item){.key = it->key,
                                       .signature = it->signatures[i],
                                       .signature_length = it->set->signature_bytes,
                                       .digest = digest(it, i)};
    return cross_verify_batch(items, BATCH) == CROSS_OK;
}

static bool warm_up(void *context)
{
    extra *it = context;
    return !cross_prepare(it->warm_up) &&
           !cross_finish(it->warm_up, it->signatures[0], digest(it, 0));
}

static bool finish(void *context)
{
    extra *it = context;
    return !cross_finish(it->timed, it->signatures[0], digest(it, 0));
}

/* At the end of a turn, so that by the next, as in a server, other work has used the caches. */
static bool prepare(void *context)
{
    return !cross_prepare(((extra *)context)->timed);
}

static void release(void *context)
{
    extra *it = context;
    if (cross_verify_digest(it->key, it->signatures[0], it->set->signature_bytes, digest(it, 0)))
        fail("a batched or prepared signature does not verify", it->set->name);
    cross_prepared_free(it->timed);
    cross_prepared_free(it->warm_up);
    it->loaded.release(it->loaded.context);
    free(it);
}

static extra *new_extra(entrant who)
{
    extra *it = allocate(sizeof *it);
    it->loaded = job(who, SIGN, LOADED);
    it->set = who.set.parameters;
    it->key = native_key(it->loaded);
    if (cross_prepared_new(&it->timed, it->key) || cross_prepared_new(&it->warm_up, it->key) ||
        !prepare(it) || !sign_batch(it))
        fail("cannot sign with", it->set->name);
    return it;
}

void enter_cross_paths(entrant who, operation task, const char *suffix)
{
    if (task != KEYGEN)
        enter((contestant){task == SIGN ? sign_batch : verify_batch, new_extra(who),
                           .release = release, .repeats = 1, .messages = BATCH},
              "batch", suffix);
    if (task == SIGN)
        enter((contestant){finish, new_extra(who), warm_up, prepare, release, .repeats = 1},
              "prepared", suffix);
}
