#include "derive.h"
#include "hash/secrets.h"
#include "hash/system.h"
#include "sign.h"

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
    const bool drawn = cthash_random(randomness, key->params->set.randomness_bytes);
    return drawn ? cross_hedge(key, randomness, digest) : CROSS_ERROR_RANDOMNESS;
}
