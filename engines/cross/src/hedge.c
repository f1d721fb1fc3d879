#include "hedge.h"

#include "derive.h"
#include "hash/secrets.h"
#include "system.h"

static NOINLINE void hedge(const cross_key *key, uint8_t *randomness, const uint8_t *digest)
{
    cthash_sponge xof;
    xof_init(&xof, key);
    cross_hedge_randomness(&xof, key->params, randomness, key->secret->secret_key, digest);
}

cross_status cross_hedge(const cross_key *key, uint8_t *randomness, const uint8_t *digest)
{
    if (key == NULL || randomness == NULL || digest == NULL)
        return CROSS_ERROR_ARGUMENT;
    if (key->secret == NULL)
        return CROSS_ERROR_NO_SECRET;
    hedge(key, randomness, digest);
    cthash_wipe_stack();
    return CROSS_OK;
}

cross_status cross_draw_hedged(const cross_key *key, uint8_t *randomness, const uint8_t *digest)
{
    const cross_status status = cross_system_random(randomness, key->params->set.randomness_bytes);
    return status == CROSS_OK ? cross_hedge(key, randomness, digest) : status;
}
