/* What only SLH-DSA has: batches, a cache that can be filled, and a forerunner that liboqs has. */
#include "slhdsa.h"

#include <stdlib.h>

#include "bench.h"

typedef struct batch {
    contestant loaded; /* which owns the key */
    slhdsa_verify_item items[BATCH];
} batch;

static bool verify_batch(void *context)
{
    return slhdsa_verify_batch(((batch *)context)->items, BATCH) == SLHDSA_OK;
}

static void release(void *context)
{
    batch *it = context;
    it->loaded.release(it->loaded.context);
    free(it);
}

void enter_slhdsa_paths(entrant who, operation task, const char *suffix)
{
    if (task == SIGN && suffix[0] == '\0') {
        const contestant warm = job(who, SIGN, LOADED);
        if (slhdsa_key_warm(native_key(warm)) != SLHDSA_OK)
            fail("cannot fill the cache of", who.set.name);
        enter(warm, "warm", "");
    }
    if (task != VERIFY)
        return;
    batch *it = allocate(sizeof *it);
    it->loaded = job(who, VERIFY, LOADED);
    for (size_t i = 0; i < BATCH; i++)
        it->items[i] = (slhdsa_verify_item){native_key(it->loaded), who.on->results[i % REPEATS],
                                            who.set.signature_bytes,
                                            .message = {bench_message, .length = MESSAGE_BYTES}};
    enter((contestant){verify_batch, it, .release = release, .messages = BATCH}, "batch", suffix);
}

const material *sphincs_twin(const material *on)
{
    const slhdsa_set *set = on->set.parameters;
    for (size_t i = 0; i < SLHDSA_SET_COUNT; i++) {
        const slhdsa_set *twin = slhdsa_set_at(i);
        if (twin->sphincs && twin->shake == set->shake &&
            twin->signature_bytes == set->signature_bytes)
            return new_material(set_named(twin->name), 0);
    }
    fail("SPHINCS+ has no set like", set->name);
}
