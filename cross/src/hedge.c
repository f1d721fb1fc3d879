/* Hedged randomness. It is no part of CROSS 2.2, and verifiers cannot tell that it was used. */
#include "hedge.h"

#include "hash/secrets.h"
#include "system.h"
#include "xof.h"

static NOINLINE void hedge(const cross_key *key, uint8_t *randomness, const uint8_t *digest)
{
    const cross_set *set = &key->params->set;
    cthash_sponge xof;
    xof_init(&xof, key);
    cthash_absorb(&xof, key->secret->secret_key, set->secret_key_bytes);
    cthash_absorb(&xof, randomness, set->randomness_bytes);
    cthash_absorb(&xof, digest, set->digest_bytes);
    /* One secret key is valid in six sets, which must not share a root seed either. */
    cthash_absorb(&xof, (const uint8_t *)set->name, strlen(set->name));
    xof_finish(&xof, DOMAIN_HEDGE);
    cthash_squeeze(&xof, randomness, set->randomness_bytes);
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
