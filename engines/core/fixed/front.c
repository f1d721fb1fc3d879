/* crosstls/fixed.h, in front of the chosen set's operations. engine/heapless.h describes those. */
/* NOLINTBEGIN(bugprone-suspicious-include): this file is the whole of a set's code. */
#include "linkage.h"

#include "engine/heapless.h"

#include "../contract/front.h"
#include "../contract/status.c"
#include "../sha2/functions.h"
#include "../src/secrets.c"
#include "../src/sha2.c"
#include "../src/sponge.c"

#if __STDC_HOSTED__
#error "Compile this file with the ENGINE_CFLAGS of engines.mk"
#endif

#if FIXED_HASHES & FIXED_KECCAK
const cthash_keccak cthash_keccak_portable = {.permute = engine_keccak_permute};
#endif

/* That file's SHA-256 is the twin of engine_sha256_blocks, and only its SHA-512 is wanted here. */
#define cthash_sha256_words twin_sha256_words
#define word32 twin_word32
#include "../sha2/single.c"
#undef word32
#undef cthash_sha256_words
#undef sha256_compress
#undef sha512_compress

#include FIXED_TEXT(FIXED_PASTE(ENGINE_FAMILY, _operations.h))
/* NOLINTEND(bugprone-suspicious-include) */

#if FIXED_SEED_BYTES
engine_status fixed_derive_keys(uint8_t public_key[FIXED_PUBLIC_KEY_BYTES],
                                uint8_t secret_key[FIXED_SECRET_KEY_BYTES],
                                const uint8_t seed[FIXED_SEED_BYTES])
{
    const engine_status status = public_key != NULL && secret_key != NULL && seed != NULL
                                     ? heapless_derive_keys(public_key, secret_key, seed)
                                     : ENGINE_ERROR_ARGUMENT;
    zero_on_error(status, public_key, FIXED_PUBLIC_KEY_BYTES);
    return zero_on_error(status, secret_key, FIXED_SECRET_KEY_BYTES);
}
#endif

#if FIXED_SIGNATURE_BYTES
INLINE engine_status check_verifying(const uint8_t *public_key, const fixed_reader *signature,
                                     const engine_message *message)
{
    if (public_key == NULL || signature == NULL || signature->read == NULL)
        return ENGINE_ERROR_ARGUMENT;
    if (!((FIXED_FEATURES)&ENGINE_ANY_OF_FAMILY) && signature->length != FIXED_SIGNATURE_BYTES)
        return ENGINE_ERROR_LENGTH;
    return engine_check_message(FIXED_FEATURES, 0, message);
}

engine_status fixed_verify(const uint8_t public_key[FIXED_PUBLIC_KEY_BYTES],
                           const fixed_reader *signature, const engine_message *message)
{
    const engine_status status = check_verifying(public_key, signature, message);
    return status == ENGINE_OK ? heapless_verify(public_key, signature, message) : status;
}
#endif

#if FIXED_SIGNATURE_BYTES && FIXED_SEED_BYTES
static engine_status check_and_sign(const uint8_t *secret_key, const fixed_writer *signature,
                                    const engine_message *message, const engine_coins *coins)
{
    if (secret_key == NULL || signature == NULL || signature->write == NULL ||
        coins->randomness == NULL)
        return ENGINE_ERROR_ARGUMENT;
    const engine_status status = engine_check_message(FIXED_FEATURES, 0, message);
    return status == ENGINE_OK ? heapless_sign(secret_key, signature, message, coins) : status;
}

engine_status fixed_sign(const uint8_t secret_key[FIXED_SECRET_KEY_BYTES],
                         const fixed_writer *signature, const engine_message *message,
                         const uint8_t randomness[FIXED_RANDOMNESS_BYTES])
{
    const engine_coins coins = {.randomness = randomness, .drawn = true};
    return check_and_sign(secret_key, signature, message, &coins);
}

engine_status fixed_sign_unhedged(const uint8_t secret_key[FIXED_SECRET_KEY_BYTES],
                                  const fixed_writer *signature, const engine_message *message,
                                  const uint8_t hazardous_randomness[FIXED_RANDOMNESS_BYTES])
{
    const engine_coins coins = {.randomness = hazardous_randomness};
    return check_and_sign(secret_key, signature, message, &coins);
}
#endif

#if FIXED_EXPANDED_BYTES
engine_status fixed_expand(uint8_t expanded[FIXED_EXPANDED_BYTES],
                           const uint8_t public_key[FIXED_PUBLIC_KEY_BYTES])
{
    const engine_status status = expanded != NULL && public_key != NULL
                                     ? heapless_expand(expanded, public_key)
                                     : ENGINE_ERROR_ARGUMENT;
    return zero_on_error(status, expanded, FIXED_EXPANDED_BYTES);
}

engine_status fixed_verify_expanded(const uint8_t public_key[FIXED_PUBLIC_KEY_BYTES],
                                    const uint8_t expanded[FIXED_EXPANDED_BYTES],
                                    const fixed_reader *signature, const engine_message *message)
{
    const engine_status status =
        expanded != NULL ? check_verifying(public_key, signature, message) : ENGINE_ERROR_ARGUMENT;
    return status == ENGINE_OK ? heapless_verify_expanded(public_key, expanded, signature, message)
                               : status;
}
#endif

#if FIXED_CIPHERTEXT_BYTES
engine_status fixed_encapsulate(const uint8_t public_key[FIXED_PUBLIC_KEY_BYTES],
                                uint8_t ciphertext[FIXED_CIPHERTEXT_BYTES],
                                uint8_t shared_secret[FIXED_SHARED_SECRET_BYTES],
                                const uint8_t randomness[FIXED_RANDOMNESS_BYTES])
{
    const engine_status status =
        public_key != NULL && ciphertext != NULL && shared_secret != NULL && randomness != NULL
            ? heapless_encapsulate(public_key, ciphertext, shared_secret, randomness)
            : ENGINE_ERROR_ARGUMENT;
    zero_on_error(status, ciphertext, FIXED_CIPHERTEXT_BYTES);
    return zero_on_error(status, shared_secret, FIXED_SHARED_SECRET_BYTES);
}

engine_status fixed_decapsulate(const uint8_t secret_key[FIXED_SECRET_KEY_BYTES],
                                uint8_t shared_secret[FIXED_SHARED_SECRET_BYTES],
                                const uint8_t ciphertext[FIXED_CIPHERTEXT_BYTES])
{
    const engine_status status = secret_key != NULL && shared_secret != NULL && ciphertext != NULL
                                     ? heapless_decapsulate(secret_key, shared_secret, ciphertext)
                                     : ENGINE_ERROR_ARGUMENT;
    return zero_on_error(status, shared_secret, FIXED_SHARED_SECRET_BYTES);
}
#endif
