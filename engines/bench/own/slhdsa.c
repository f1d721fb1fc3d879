/* What only SLH-DSA has: a cache that can be filled, and a forerunner that liboqs has instead. */
#include "slhdsa.h"

#include "bench.h"

void enter_slhdsa_paths(entrant who, operation task)
{
    if (task != SIGN)
        return;
    const contestant warm = job(who, SIGN, LOADED);
    if (slhdsa_key_warm(native_key(warm)) != SLHDSA_OK)
        fail("cannot fill the cache of", who.set.name);
    enter(warm, "warm", "");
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
