/* The calls on packed keys that need the system. */
#include "hash/secrets.h"
#include "hash/system.h"
#include "slhdsa.h"

slhdsa_status slhdsa_generate(const slhdsa_set *set, uint8_t *public_key, uint8_t *secret_key)
{
    if (set == NULL)
        return SLHDSA_ERROR_ARGUMENT;
    uint8_t seed[SLHDSA_MAX_SEED_BYTES];
    if (!cthash_random(seed, set->seed_bytes))
        return SLHDSA_ERROR_RANDOMNESS;
    const slhdsa_status status =
        slhdsa_derive_keys(set, public_key, secret_key, seed, set->seed_bytes);
    cthash_wipe(seed, sizeof seed);
    return status;
}

slhdsa_status slhdsa_sign(const slhdsa_set *set, uint8_t *signature, const slhdsa_message *message,
                          const uint8_t *secret_key, size_t secret_key_length)
{
    slhdsa_key *key = NULL;
    slhdsa_status status = slhdsa_key_from_secret(&key, set, secret_key, secret_key_length, NULL);
    if (status == SLHDSA_OK)
        status = slhdsa_key_sign(key, signature, message);
    slhdsa_key_free(key);
    return status;
}
