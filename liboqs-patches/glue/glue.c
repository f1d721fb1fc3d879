/* libcross behind the entry points that liboqs's own OQS_SIG wrappers call for CROSS.
 *
 * Randomness is drawn as stock liboqs draws it, and then hedged. That of a program's own generator
 * is used as it is, so that the known answers stay the same. */
#include <oqs/oqs.h>

#include "cross.h"

int OQS_randombytes_is_custom(void); /* from the third patch */

static int keypair(const cross_set *set, uint8_t *public_key, uint8_t *secret_key)
{
    OQS_randombytes(secret_key, set->secret_key_bytes);
    if (cross_derive_public_key(set, public_key, secret_key, set->secret_key_bytes) == CROSS_OK)
        return OQS_SUCCESS;
    cross_wipe(secret_key, set->secret_key_bytes);
    return OQS_ERROR;
}

static int sign(const cross_set *set, uint8_t *signature, size_t *signature_length,
                const uint8_t *message, size_t message_length, const uint8_t *secret_key)
{
    uint8_t randomness[CROSS_MAX_RANDOMNESS_BYTES];
    const size_t root_seed_bytes = set->randomness_bytes / 3;
    OQS_randombytes(randomness, root_seed_bytes);
    OQS_randombytes(randomness + root_seed_bytes, set->randomness_bytes - root_seed_bytes);

    uint8_t digest[CROSS_MAX_DIGEST_BYTES];
    cross_message state;
    cross_message_init(&state, set);
    cross_message_update(&state, message, message_length);
    cross_message_digest(&state, digest);

    cross_key *key = NULL;
    cross_status status = cross_key_from_secret(&key, set, secret_key, set->secret_key_bytes);
    if (status == CROSS_OK && !OQS_randombytes_is_custom())
        status = cross_hedge(key, randomness, digest);
    if (status == CROSS_OK)
        status = cross_sign_digest(key, signature, digest, randomness);
    cross_key_free(key);
    cross_wipe(randomness, sizeof randomness);
    *signature_length = status == CROSS_OK ? set->signature_bytes : 0;
    return status == CROSS_OK ? OQS_SUCCESS : OQS_ERROR;
}

static int verify(const cross_set *set, const uint8_t *signature, size_t signature_length,
                  const uint8_t *message, size_t message_length, const uint8_t *public_key)
{
    const cross_status status = cross_verify(set, signature, signature_length, message,
                                             message_length, public_key, set->public_key_bytes);
    return status == CROSS_OK ? OQS_SUCCESS : OQS_ERROR;
}

#define ENTRY_POINTS(NAME, FLAVOUR)                                                                \
    int PQCLEAN_##NAME##_##FLAVOUR##_crypto_sign_keypair(uint8_t *pk, uint8_t *sk)                 \
    {                                                                                              \
        return keypair(cross_set_by_name(#NAME), pk, sk);                                          \
    }                                                                                              \
    int PQCLEAN_##NAME##_##FLAVOUR##_crypto_sign_signature(                                        \
        uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen, const uint8_t *sk)            \
    {                                                                                              \
        return sign(cross_set_by_name(#NAME), sig, siglen, m, mlen, sk);                           \
    }                                                                                              \
    int PQCLEAN_##NAME##_##FLAVOUR##_crypto_sign_verify(                                           \
        const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen, const uint8_t *pk)       \
    {                                                                                              \
        return verify(cross_set_by_name(#NAME), sig, siglen, m, mlen, pk);                         \
    }

/* The wrappers choose a flavour by CPU; both lead here, and libcross makes its own choice. */
#define SET(NAME) ENTRY_POINTS(NAME, CLEAN) ENTRY_POINTS(NAME, AVX2)
#define SHAPE(NAME) SET(NAME##FAST) SET(NAME##BALANCED) SET(NAME##SMALL)

SHAPE(CROSSRSDP128)
SHAPE(CROSSRSDP192)
SHAPE(CROSSRSDP256)
SHAPE(CROSSRSDPG128)
SHAPE(CROSSRSDPG192)
SHAPE(CROSSRSDPG256)
