/* Hedged randomness. It is no part of CROSS 2.2, and verifiers cannot tell that it was used. */
#include "key.h"
#include "secrets.h"
#include "xof.h"

static NOINLINE void hedge(const cross_key *key, uint8_t *randomness, const uint8_t *digest)
{
    const cross_set *set = &key->params->set;
    cross_xof xof;
    cross_xof_init(&xof, key->params, key->backend);
    cross_xof_absorb(&xof, key->secret_key, set->secret_key_bytes);
    cross_xof_absorb(&xof, randomness, set->randomness_bytes);
    cross_xof_absorb(&xof, digest, set->digest_bytes);
    /* One secret key is valid in six sets, which must not share a root seed either. */
    cross_xof_absorb(&xof, (const uint8_t *)set->name, strlen(set->name));
    cross_xof_finish(&xof, DOMAIN_HEDGE);
    cross_xof_squeeze(&xof, randomness, set->randomness_bytes);
}

cross_status cross_hedge(const cross_key *key, uint8_t *randomness, const uint8_t *digest)
{
    if (key == NULL || randomness == NULL || digest == NULL)
        return CROSS_ERROR_ARGUMENT;
    if (!key->has_secret)
        return CROSS_ERROR_NO_SECRET;
    hedge(key, randomness, digest);
    cross_wipe_stack();
    return CROSS_OK;
}
