/* libcross: the CROSS 2.2 signature scheme, all 18 parameter sets.
 *
 * The library keeps no global state and draws no randomness: callers pass it in. Every function
 * may be called from any thread, and threads may share a key. */
#ifndef CROSS_H
#define CROSS_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(CROSS_BUILDING_SHARED) && defined(__GNUC__)
#define CROSS_API __attribute__((visibility("default")))
#else
#define CROSS_API
#endif

#define CROSS_SET_COUNT 18
#define CROSS_MAX_PUBLIC_KEY_BYTES 153
#define CROSS_MAX_SECRET_KEY_BYTES 64
#define CROSS_MAX_SIGNATURE_BYTES 74590
#define CROSS_MAX_RANDOMNESS_BYTES 96
#define CROSS_MAX_DIGEST_BYTES 64

typedef enum cross_status {
    CROSS_OK = 0,
    CROSS_ERROR_ARGUMENT,         /* a required pointer is NULL */
    CROSS_ERROR_MEMORY,           /* an allocation failed */
    CROSS_ERROR_BACKEND,          /* CROSS_BACKEND names no back end that runs on this CPU */
    CROSS_ERROR_KEY_LENGTH,       /* the key has the wrong length for its set */
    CROSS_ERROR_KEY_ENCODING,     /* the public key is not canonical */
    CROSS_ERROR_NO_SECRET,        /* signing needs a secret key */
    CROSS_ERROR_SIGNATURE_LENGTH, /* the signature has the wrong length for its set */
    CROSS_ERROR_SIGNATURE,        /* the signature does not verify */
} cross_status;

/* A short description of a status, for error messages. */
CROSS_API const char *cross_status_text(cross_status status);

/* Overwrites memory in a way that the compiler cannot remove. */
CROSS_API void cross_wipe(void *memory, size_t length);

/* Parameter sets. Use only pointers that the two look-ups return; a copy is not a set. */

typedef struct cross_set {
    const char *name;  /* "CROSSrsdp128fast" */
    unsigned category; /* NIST security category: 1, 3 or 5 */
    size_t public_key_bytes;
    size_t secret_key_bytes;
    size_t signature_bytes;
    size_t randomness_bytes; /* one signature's root seed (the first third), then its salt */
    size_t digest_bytes;
} cross_set;

/* NULL from CROSS_SET_COUNT on. */
CROSS_API const cross_set *cross_set_at(size_t index);
/* Ignores case, '-' and '_', so "cross-rsdp-128-fast" works too. NULL for an unknown name. */
CROSS_API const cross_set *cross_set_by_name(const char *name);

/* Back ends. Each key takes the default for this CPU, or the one that the environment
 * variable CROSS_BACKEND names when the key is made. */

/* The back end that a key made now would use, or NULL if CROSS_BACKEND names none that runs. */
CROSS_API const char *cross_backend_name(void);
/* The back ends that run on this CPU, the default first; NULL past the last. */
CROSS_API const char *cross_backend_at(size_t index);

/* Packed keys and whole messages.
 *
 * A secret key is `secret_key_bytes` uniformly random bytes. `randomness` is `randomness_bytes`
 * fresh random bytes: signing two messages with the same ones reveals the secret key, unless they
 * pass through cross_hedge first. Output buffers have the sizes that the set gives. */

CROSS_API cross_status cross_derive_public_key(const cross_set *set, uint8_t *public_key,
                                               const uint8_t *secret_key, size_t secret_key_length);
CROSS_API cross_status cross_sign(const cross_set *set, uint8_t *signature, const uint8_t *message,
                                  size_t message_length, const uint8_t *secret_key,
                                  size_t secret_key_length, const uint8_t *randomness);
CROSS_API cross_status cross_verify(const cross_set *set, const uint8_t *signature,
                                    size_t signature_length, const uint8_t *message,
                                    size_t message_length, const uint8_t *public_key,
                                    size_t public_key_length);
/* Checks length and encoding, as cross_verify does, without the cost of expanding the key. */
CROSS_API cross_status cross_check_public_key(const cross_set *set, const uint8_t *public_key,
                                              size_t length);

/* Expanded keys: immutable, and faster from the second use on. `*key` is NULL after an error. */

typedef struct cross_key cross_key;

CROSS_API cross_status cross_key_from_secret(cross_key **key, const cross_set *set,
                                             const uint8_t *secret_key, size_t length);
CROSS_API cross_status cross_key_from_public(cross_key **key, const cross_set *set,
                                             const uint8_t *public_key, size_t length);
/* The packed public key, valid as long as `key` is. */
CROSS_API const uint8_t *cross_key_public(const cross_key *key);
/* Wipes and frees the key. NULL is allowed. */
CROSS_API void cross_key_free(cross_key *key);

/* Messages in pieces. The state owns nothing: copy it by assignment, and drop it at any time. */

typedef struct cross_message {
    uint64_t opaque[32];
} cross_message;

CROSS_API void cross_message_init(cross_message *state, const cross_set *set);
CROSS_API void cross_message_update(cross_message *state, const uint8_t *piece, size_t length);
/* Writes the `digest_bytes` of what has been added so far, and leaves the state as it is. */
CROSS_API void cross_message_digest(const cross_message *state, uint8_t *digest);

/* Replaces `randomness` by a hash of itself, the secret key and the digest, so that a random
 * source that repeats cannot make two different messages share a root seed. */
CROSS_API cross_status cross_hedge(const cross_key *key, uint8_t *randomness,
                                   const uint8_t *digest);
CROSS_API cross_status cross_sign_digest(const cross_key *key, uint8_t *signature,
                                         const uint8_t *digest, const uint8_t *randomness);
CROSS_API cross_status cross_verify_digest(const cross_key *key, const uint8_t *signature,
                                           size_t signature_length, const uint8_t *digest);

#ifdef __cplusplus
}
#endif

#endif
