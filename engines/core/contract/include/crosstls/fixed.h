/* One parameter set, chosen when the program is built, so that nothing else is linked.
 *
 * These calls need no heap and no system, and keep nothing between calls: they work on the stack.
 * engines.mk and the CMake target crosstls::fixed define ENGINE_SET, which gives these constants.
 * One that does not apply is 0, and the calls that would need it are not declared.
 *
 *   FIXED_PUBLIC_KEY_BYTES   FIXED_SIGNATURE_BYTES    FIXED_SEED_BYTES
 *   FIXED_SECRET_KEY_BYTES   FIXED_CIPHERTEXT_BYTES   FIXED_RANDOMNESS_BYTES
 *   FIXED_EXPANDED_BYTES     FIXED_SHARED_SECRET_BYTES
 *
 * After an error, every output is zeros, and what a writer has taken must be discarded. */
#ifndef CROSSTLS_FIXED_H
#define CROSSTLS_FIXED_H

#include "engine.h"
#include "fixed_words.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Each name ends with the set's. So a program may hold several sets, each in files of its own, and
 * a file that was compiled for another set's sizes does not link. */
#define fixed_derive_keys FIXED_SYMBOL(derive_keys)
#define fixed_sign FIXED_SYMBOL(sign)
#define fixed_sign_unhedged FIXED_SYMBOL(sign_unhedged)
#define fixed_verify FIXED_SYMBOL(verify)
#define fixed_expand FIXED_SYMBOL(expand)
#define fixed_verify_expanded FIXED_SYMBOL(verify_expanded)
#define fixed_encapsulate FIXED_SYMBOL(encapsulate)
#define fixed_decapsulate FIXED_SYMBOL(decapsulate)

/* A signature of `length` bytes that need not be in memory. `read` copies a few hundred of them at
 * most, from any offset, or returns false and is not called again. No byte is asked for past the
 * end, and none twice, except by the small build of ML-DSA. That has no room for the signature, so
 * it reads most of it once for each row of its matrix, and gives ENGINE_ERROR_STREAM if it changes.
 */
typedef struct fixed_reader {
    bool (*read)(void *context, size_t offset, uint8_t *bytes, size_t length);
    void *context;
    size_t length;
} fixed_reader;

/* `write` takes the signature's next bytes, or returns false and is not called again. */
typedef struct fixed_writer {
    bool (*write)(void *context, const uint8_t *bytes, size_t length);
    void *context;
} fixed_writer;

#if FIXED_SEED_BYTES
/* `seed` is uniformly random, and may be `secret_key`. */
ENGINE_CHECKED engine_status fixed_derive_keys(uint8_t public_key[FIXED_PUBLIC_KEY_BYTES],
                                               uint8_t secret_key[FIXED_SECRET_KEY_BYTES],
                                               const uint8_t seed[FIXED_SEED_BYTES]);
#endif

#if FIXED_SIGNATURE_BYTES
/* A message may come from a source. It is never an ENGINE_DIGEST. */
ENGINE_CHECKED engine_status fixed_verify(const uint8_t public_key[FIXED_PUBLIC_KEY_BYTES],
                                          const fixed_reader *signature,
                                          const engine_message *message);
#endif

#if FIXED_SIGNATURE_BYTES && FIXED_SEED_BYTES
/* `randomness` is fresh, and is hedged with the key and the message. */
ENGINE_CHECKED engine_status fixed_sign(const uint8_t secret_key[FIXED_SECRET_KEY_BYTES],
                                        const fixed_writer *signature,
                                        const engine_message *message,
                                        const uint8_t randomness[FIXED_RANDOMNESS_BYTES]);
/* For known answers. With CROSS, two messages with the same randomness reveal the key. */
ENGINE_CHECKED engine_status fixed_sign_unhedged(
    const uint8_t secret_key[FIXED_SECRET_KEY_BYTES], const fixed_writer *signature,
    const engine_message *message, const uint8_t hazardous_randomness[FIXED_RANDOMNESS_BYTES]);
#endif

#if FIXED_EXPANDED_BYTES
/* What verifying would otherwise compute from the key, and hold in RAM. The bytes are the same on
 * every CPU. Protect them as you do the key: verifying checks whose they are, but trusts them. */
ENGINE_CHECKED engine_status fixed_expand(uint8_t expanded[FIXED_EXPANDED_BYTES],
                                          const uint8_t public_key[FIXED_PUBLIC_KEY_BYTES]);
ENGINE_CHECKED engine_status fixed_verify_expanded(const uint8_t public_key[FIXED_PUBLIC_KEY_BYTES],
                                                   const uint8_t expanded[FIXED_EXPANDED_BYTES],
                                                   const fixed_reader *signature,
                                                   const engine_message *message);
#endif

#if FIXED_CIPHERTEXT_BYTES
/* `randomness` is fresh, and determines the secret. */
ENGINE_CHECKED engine_status fixed_encapsulate(const uint8_t public_key[FIXED_PUBLIC_KEY_BYTES],
                                               uint8_t ciphertext[FIXED_CIPHERTEXT_BYTES],
                                               uint8_t shared_secret[FIXED_SHARED_SECRET_BYTES],
                                               const uint8_t randomness[FIXED_RANDOMNESS_BYTES]);
/* A changed ciphertext is no error: it gives another secret, in the same time. */
ENGINE_CHECKED engine_status fixed_decapsulate(const uint8_t secret_key[FIXED_SECRET_KEY_BYTES],
                                               uint8_t shared_secret[FIXED_SHARED_SECRET_BYTES],
                                               const uint8_t ciphertext[FIXED_CIPHERTEXT_BYTES]);
#endif

/* All SHA-256 and all Keccak go through these two. Ours are weak symbols: define one, and yours is
 * linked in its place, as for a chip's hash engine. The first compresses `count` >= 1 blocks of 64
 * bytes, at any alignment, into the words H0 to H7 of FIPS 180-4. */
void engine_sha256_blocks(uint32_t state[8], const uint8_t *blocks, size_t count);
void engine_keccak_permute(uint64_t state[25]);

#ifdef __cplusplus
}
#endif

#endif
