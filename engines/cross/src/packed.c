/* The calls on packed keys and whole messages, built on the rest of the public interface. */
#include <stdbool.h>
#include <string.h>

#include "cross.h"
#include "hash/system.h"

static cross_status digest_message(const cross_set *set, uint8_t *digest, const uint8_t *message,
                                   size_t length)
{
    cross_message state;
    cross_message_init(&state, set);
    cross_message_update(&state, message, length);
    cross_message_digest(&state, digest);
    return cross_message_status(&state);
}

cross_status cross_derive_public_key(const cross_set *set, uint8_t *public_key,
                                     const uint8_t *secret_key, size_t secret_key_length)
{
    if (public_key == NULL)
        return CROSS_ERROR_ARGUMENT;
    cross_key *key = NULL;
    const cross_status status = cross_key_from_secret(&key, set, secret_key, secret_key_length);
    if (status == CROSS_OK)
        memcpy(public_key, cross_key_public(key), set->public_key_bytes);
    cross_key_free(key);
    return status;
}

cross_status cross_generate(const cross_set *set, uint8_t *public_key, uint8_t *secret_key)
{
    if (set == NULL || public_key == NULL || secret_key == NULL)
        return CROSS_ERROR_ARGUMENT;
    cross_status status = CROSS_ERROR_RANDOMNESS;
    if (cthash_random(secret_key, set->secret_key_bytes))
        status = cross_derive_public_key(set, public_key, secret_key, set->secret_key_bytes);
    if (status != CROSS_OK)
        cross_wipe(secret_key, set->secret_key_bytes);
    return status;
}

/* `hedged` draws from the system, and does not read `randomness`. */
static cross_status sign(const cross_set *set, uint8_t *signature, const uint8_t *message,
                         size_t message_length, const uint8_t *secret_key, size_t secret_key_length,
                         const uint8_t *randomness, bool hedged)
{
    uint8_t digest[CROSS_MAX_DIGEST_BYTES];
    cross_key *key = NULL;
    cross_status status = digest_message(set, digest, message, message_length);
    if (status == CROSS_OK)
        status = cross_key_from_secret(&key, set, secret_key, secret_key_length);
    if (status == CROSS_OK)
        status = hedged ? cross_sign_digest_hedged(key, signature, digest)
                        : cross_sign_digest(key, signature, digest, randomness);
    cross_key_free(key);
    return status;
}

cross_status cross_sign(const cross_set *set, uint8_t *signature, const uint8_t *message,
                        size_t message_length, const uint8_t *secret_key, size_t secret_key_length,
                        const uint8_t *randomness)
{
    return sign(set, signature, message, message_length, secret_key, secret_key_length, randomness,
                false);
}

cross_status cross_sign_hedged(const cross_set *set, uint8_t *signature, const uint8_t *message,
                               size_t message_length, const uint8_t *secret_key,
                               size_t secret_key_length)
{
    return sign(set, signature, message, message_length, secret_key, secret_key_length, NULL, true);
}

cross_status cross_verify(const cross_set *set, const uint8_t *signature, size_t signature_length,
                          const uint8_t *message, size_t message_length, const uint8_t *public_key,
                          size_t public_key_length)
{
    uint8_t digest[CROSS_MAX_DIGEST_BYTES];
    cross_key *key = NULL;
    cross_status status = digest_message(set, digest, message, message_length);
    if (status == CROSS_OK)
        status = cross_key_from_public(&key, set, public_key, public_key_length);
    if (status == CROSS_OK)
        status = cross_verify_digest(key, signature, signature_length, digest);
    cross_key_free(key);
    return status;
}
