/* libcross: the CROSS 2.2 signature scheme, all 18 parameter sets.
 *
 * Start with cross_generate, cross_sign_hedged and cross_verify. Every function may be called from
 * any thread, and threads may share a key. The library starts no thread of its own. */
#ifndef CROSS_H
#define CROSS_H

#include <stdbool.h>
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
#if defined(__GNUC__)
#define CROSS_VERDICT __attribute__((warn_unused_result))
#else
#define CROSS_VERDICT
#endif

#define CROSS_SET_COUNT 18
#define CROSS_MAX_PUBLIC_KEY_BYTES 153
#define CROSS_MAX_SECRET_KEY_BYTES 64
#define CROSS_MAX_SIGNATURE_BYTES 74590
#define CROSS_MAX_RANDOMNESS_BYTES 96
#define CROSS_MAX_DIGEST_BYTES 64
#define CROSS_MAX_SECRET_PART_BYTES 512
#define CROSS_MAX_PIECE_BYTES 315

typedef enum cross_status {
    CROSS_OK = 0,
    CROSS_ERROR_ARGUMENT,         /* a required pointer is NULL, or a digest is zeros */
    CROSS_ERROR_MEMORY,           /* an allocation failed, or a stream has too little memory */
    CROSS_ERROR_BACKEND,          /* CROSS_BACKEND names no back end that runs on this CPU */
    CROSS_ERROR_KEY_LENGTH,       /* the key has the wrong length for its set */
    CROSS_ERROR_KEY_ENCODING,     /* the public key is not canonical */
    CROSS_ERROR_NO_SECRET,        /* signing needs a secret key */
    CROSS_ERROR_SIGNATURE_LENGTH, /* the signature has the wrong length for its set */
    CROSS_ERROR_SIGNATURE,        /* the signature does not verify */
    CROSS_ERROR_RANDOMNESS,       /* the system gave no random bytes */
    CROSS_ERROR_NOT_PREPARED,     /* there is no prepared commitment to finish */
    CROSS_ERROR_IN_USE,           /* another thread is filling or finishing the commitment */
    CROSS_ERROR_UNSUPPORTED,      /* the system cannot hide memory from forked children */
    CROSS_ERROR_STREAM,           /* the reader or the writer failed */
    CROSS_ERROR_MATRIX,           /* the expanded matrix is of another key, set or format */
    CROSS_ERROR_LEFT_OUT,         /* the set is not among a freestanding build's CROSS_SHAPES */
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

/* Back ends. Keys take the fastest for this CPU, or the one that the environment variable
 * CROSS_BACKEND names. It is read once, on first use, and a set-user-ID program ignores it. */

/* The back end that keys use, or NULL if CROSS_BACKEND names none that runs. */
CROSS_API const char *cross_backend_name(void);
/* The back ends that run on this CPU, the default first; NULL past the last. */
CROSS_API const char *cross_backend_at(size_t index);

/* Packed keys and whole messages. Output buffers have the sizes that the set gives. */

/* Makes a key pair from the system's randomness. */
CROSS_API cross_status cross_generate(const cross_set *set, uint8_t *public_key,
                                      uint8_t *secret_key);
/* Signs with the system's randomness, hedged as by cross_hedge. */
CROSS_API cross_status cross_sign_hedged(const cross_set *set, uint8_t *signature,
                                         const uint8_t *message, size_t message_length,
                                         const uint8_t *secret_key, size_t secret_key_length);
CROSS_API CROSS_VERDICT cross_status cross_verify(const cross_set *set, const uint8_t *signature,
                                                  size_t signature_length, const uint8_t *message,
                                                  size_t message_length, const uint8_t *public_key,
                                                  size_t public_key_length);
/* Checks length and encoding, as cross_verify does, without the cost of expanding the key. */
CROSS_API cross_status cross_check_public_key(const cross_set *set, const uint8_t *public_key,
                                              size_t length);

/* The same with randomness of your own. A secret key is `secret_key_bytes` uniformly random bytes.
 * `randomness` is `randomness_bytes` fresh random bytes: signing two messages with the same ones
 * reveals the secret key, unless they pass through cross_hedge first. */

CROSS_API cross_status cross_derive_public_key(const cross_set *set, uint8_t *public_key,
                                               const uint8_t *secret_key, size_t secret_key_length);
CROSS_API cross_status cross_sign(const cross_set *set, uint8_t *signature, const uint8_t *message,
                                  size_t message_length, const uint8_t *secret_key,
                                  size_t secret_key_length, const uint8_t *randomness);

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

/* Calls task(argument, index) once for each index below `count`, and returns when all have. The
 * calls never wait for each other, so they may run on any threads, or one by one in any order. */
typedef void cross_parallel_for(void *context, size_t count,
                                void (*task)(void *argument, size_t index), void *argument);

/* How a key works. Zero or NULL leaves a field at its default, and the key keeps a copy. */
typedef struct cross_key_options {
    /* A name from cross_backend_at, in place of cross_backend_name(). */
    const char *backend;
    /* Memory for the key's secret part, in place of malloc and free: one block of at most
     * CROSS_MAX_SECRET_PART_BYTES, of any alignment, wiped before it is freed. Both or neither. */
    void *(*secret_alloc)(void *context, size_t length);
    void (*secret_free)(void *context, void *memory, size_t length);
    /* Spreads the rounds of one signature over up to `threads` tasks, which `parallel_for` runs.
     * The bytes do not depend on the number. Batches and cross_prepare use the caller's thread. */
    size_t threads;
    cross_parallel_for *parallel_for;
    /* The first argument of those three functions. It must outlive the key. */
    void *context;
} cross_key_options;

/* `options` may be NULL. */
CROSS_API cross_status cross_key_from_secret_with(cross_key **key, const cross_set *set,
                                                  const uint8_t *secret_key, size_t length,
                                                  const cross_key_options *options);
CROSS_API cross_status cross_key_from_public_with(cross_key **key, const cross_set *set,
                                                  const uint8_t *public_key, size_t length,
                                                  const cross_key_options *options);

/* Messages in pieces. The state owns nothing: copy it by assignment, and drop it at any time. */

typedef struct cross_message {
    uint64_t opaque[32];
} cross_message;

CROSS_API void cross_message_init(cross_message *state, const cross_set *set);
CROSS_API void cross_message_update(cross_message *state, const uint8_t *piece, size_t length);
/* Writes the `digest_bytes` of what has been added so far, and leaves the state as it is. */
CROSS_API void cross_message_digest(const cross_message *state, uint8_t *digest);
/* CROSS_ERROR_ARGUMENT if the state was given a NULL set, or a NULL piece that is not empty. Such a
 * state has no digest: cross_message_digest writes zeros (32, if there is no set), and every call
 * that signs or verifies refuses those with the same status. */
CROSS_API cross_status cross_message_status(const cross_message *state);

/* Signs with the system's randomness, hedged. */
CROSS_API cross_status cross_sign_digest_hedged(const cross_key *key, uint8_t *signature,
                                                const uint8_t *digest);
/* Replaces `randomness` by a hash of itself, the secret key and the digest, so that a random
 * source that repeats cannot make two different messages share a root seed. */
CROSS_API cross_status cross_hedge(const cross_key *key, uint8_t *randomness,
                                   const uint8_t *digest);
CROSS_API cross_status cross_sign_digest(const cross_key *key, uint8_t *signature,
                                         const uint8_t *digest, const uint8_t *randomness);
CROSS_API CROSS_VERDICT cross_status cross_verify_digest(const cross_key *key,
                                                         const uint8_t *signature,
                                                         size_t signature_length,
                                                         const uint8_t *digest);

/* Batches. The long hashes of neighbouring items run side by side, if their keys are of one set and
 * back end. Each item gets the status that the single call would return. The result is CROSS_OK if
 * all are, and otherwise the first status that is not. */

typedef struct cross_sign_item {
    const cross_key *key;
    uint8_t *signature;
    const uint8_t *digest;
    const uint8_t *randomness; /* NULL for the system's, hedged */
    cross_status status;
} cross_sign_item;

typedef struct cross_verify_item {
    const cross_key *key;
    const uint8_t *signature;
    size_t signature_length;
    const uint8_t *digest;
    cross_status status;
} cross_verify_item;

CROSS_API cross_status cross_sign_batch(cross_sign_item *items, size_t count);
CROSS_API cross_status cross_verify_batch(cross_verify_item *items, size_t count);

/* Prepared signing: most of a signature is computed before its message is known.
 *
 * A cross_prepared holds one commitment, or is empty. Finishing one commitment twice would reveal
 * the key, so finishing empties it, nothing copies or saves it, and a forked child finds it empty.
 * That cannot protect a virtual machine that is cloned while it runs: do not prepare on one. */

typedef struct cross_prepared cross_prepared;

/* Makes an empty one, of up to 1 MiB, for a secret key that must outlive it. Needs Linux 4.14. */
CROSS_API cross_status cross_prepared_new(cross_prepared **prepared, const cross_key *key);
/* Fills it from the system's randomness, hashed with the key. Replaces any earlier commitment. */
CROSS_API cross_status cross_prepare(cross_prepared *prepared);
/* Fills it from `randomness`, which must never be used again, as with cross_sign_digest. */
CROSS_API cross_status cross_prepare_from(cross_prepared *prepared, const uint8_t *randomness);
/* Signs and wipes the commitment; `prepared` may then be filled again. Of threads that race to
 * finish one commitment, one succeeds. An error leaves `signature` untouched. */
CROSS_API cross_status cross_finish(cross_prepared *prepared, uint8_t *signature,
                                    const uint8_t *digest);
/* Wipes and frees it, without using its key. NULL is allowed. */
CROSS_API void cross_prepared_free(cross_prepared *prepared);

/* Streams: a few kilobytes of the caller's memory, no heap and no system service. The signature is
 * never held whole. Bytes and verdicts are those of the calls above; the code is always portable.
 *
 * A freestanding build has these calls, the sets, the messages, cross_status_text and cross_wipe.
 */

typedef enum cross_stream_task {
    CROSS_STREAM_VERIFY,
    CROSS_STREAM_VERIFY_EXPANDED, /* with a key whose `matrix` is given */
    CROSS_STREAM_SIGN,            /* also to derive a public key */
    CROSS_STREAM_SIGN_FASTER,     /* given this much, signing computes each commitment only once */
} cross_stream_task;

/* The `memory_length` that a task needs; 0 if there is no such set or task. The memory may have any
 * alignment and contents, and holds no secret after a call. */
CROSS_API size_t cross_stream_memory_bytes(const cross_set *set, cross_stream_task task);

/* A public key, all of which may be in flash. */
typedef struct cross_stored_key {
    const cross_set *set;
    const uint8_t *public_key;
    size_t public_key_length;
    /* NULL, or what cross_expand_matrix wrote. Protect it as you do the public key: verifying
     * checks which key it was made for, but trusts its entries. */
    const uint8_t *matrix;
    size_t matrix_length;
} cross_stored_key;

/* 0 if there is no such set. */
CROSS_API size_t cross_matrix_bytes(const cross_set *set);
/* Expands a key's matrices ahead of time. The bytes are the same on every CPU. */
CROSS_API cross_status cross_expand_matrix(const cross_set *set, uint8_t *matrix,
                                           const uint8_t *public_key, size_t public_key_length);

/* Bytes that need not be in memory. `read` copies `length` <= CROSS_MAX_PIECE_BYTES of them, from
 * `offset` on. If it cannot, it returns false, and is not called again. No byte is asked for twice,
 * so the verdict is that of the bytes that were read, even if the source changes meanwhile. */
typedef struct cross_source {
    bool (*read)(void *context, size_t offset, uint8_t *bytes, size_t length);
    void *context;
    size_t length;
} cross_source;

CROSS_API CROSS_VERDICT cross_status cross_verify_stream(const cross_stored_key *key,
                                                         const cross_source *signature,
                                                         const uint8_t *digest, void *memory,
                                                         size_t memory_length);

/* Takes the next `length` <= CROSS_MAX_PIECE_BYTES of the signature, which passes once and in
 * order. If it cannot, it returns false, and is not called again. */
typedef bool cross_writer(void *context, const uint8_t *bytes, size_t length);

/* `randomness` must never be used again, even after an error, unless cross_hedge_stream made it. */
CROSS_API cross_status cross_sign_stream(const cross_set *set, cross_writer *write, void *context,
                                         const uint8_t *digest, const uint8_t *secret_key,
                                         size_t secret_key_length, const uint8_t *randomness,
                                         void *memory, size_t memory_length);
/* As cross_hedge and cross_derive_public_key. */
CROSS_API cross_status cross_hedge_stream(const cross_set *set, uint8_t *randomness,
                                          const uint8_t *digest, const uint8_t *secret_key,
                                          size_t secret_key_length);
CROSS_API cross_status cross_derive_public_key_stream(const cross_set *set, uint8_t *public_key,
                                                      const uint8_t *secret_key,
                                                      size_t secret_key_length, void *memory,
                                                      size_t memory_length);

#ifdef __cplusplus
}
#endif

#endif
