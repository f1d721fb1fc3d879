/* What the files of the front share. */
#ifndef CONTRACT_FRONT_H
#define CONTRACT_FRONT_H

#include "engine/descriptor.h"
#include "hash/secrets.h"

/* False for what a failed look-up leaves. */
INLINE bool is_set(const engine_set *set)
{
    return set != NULL && set->operations != NULL;
}

/* Whether the key can serve an operation of this kind, and if so its expanded form. */
engine_status engine_open(void **native, const engine_key *key, engine_kind kind, bool secret);

INLINE engine_status zero_on_error(engine_status status, uint8_t *output, size_t length)
{
    if (status != ENGINE_OK)
        cthash_wipe(output, length);
    return status;
}

#endif
