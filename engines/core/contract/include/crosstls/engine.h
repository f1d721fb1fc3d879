/* libcrosstls: every engine's signatures and KEMs, behind one interface.
 *
 * Name a set, make or load a key, and use it. The plain call is the safe one: randomness is drawn
 * unless you ask otherwise. After an error, every output is zeros. Any function may be called from
 * any thread, threads may share a key, and the library starts no thread of its own. */
#ifndef CROSSTLS_ENGINE_H
#define CROSSTLS_ENGINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(CROSSTLS_BUILDING_SHARED) && defined(__GNUC__)
#define ENGINE_API __attribute__((visibility("default")))
#elif !defined(ENGINE_API)
#define ENGINE_API
#endif
#if defined(__GNUC__)
#define ENGINE_CHECKED ENGINE_API __attribute__((warn_unused_result))
#else
#define ENGINE_CHECKED ENGINE_API
#endif

#define ENGINE_MAX_NAME_BYTES 80
#define ENGINE_MAX_RANDOM_BYTES 256
#define ENGINE_MAX_CONTEXT_BYTES 255
#define ENGINE_MAX_DIGEST_BYTES 64

typedef enum engine_status {
    ENGINE_OK = 0,
    ENGINE_ERROR_ARGUMENT,       /* a required pointer is NULL, or a value is out of range */
    ENGINE_ERROR_MEMORY,         /* an allocation failed, or the caller's memory is too small */
    ENGINE_ERROR_BACKEND,        /* no back end of that name runs on this CPU */
    ENGINE_ERROR_KEY_LENGTH,     /* a key or a seed has the wrong length */
    ENGINE_ERROR_KEY,            /* a key is malformed, or its parts do not belong together */
    ENGINE_ERROR_NO_SECRET,      /* this needs a secret key */
    ENGINE_ERROR_LENGTH,         /* a signature or a ciphertext has the wrong length */
    ENGINE_ERROR_SIGNATURE,      /* the signature does not verify */
    ENGINE_ERROR_RANDOMNESS,     /* there were no random bytes */
    ENGINE_ERROR_CONTEXT_LENGTH, /* the context is too long */
    ENGINE_ERROR_DIGEST_LENGTH,  /* a digest has the wrong length */
    ENGINE_ERROR_UNSUPPORTED,    /* the set has no such operation or feature */
    ENGINE_ERROR_STREAM,         /* a source or a writer failed */
    ENGINE_ERROR_FAULT,          /* the signature just made did not verify, and was withheld */
    ENGINE_ERROR_NAME,           /* no set has that name */
    ENGINE_ERROR_IN_USE,         /* another thread is signing with this stateful key */
    ENGINE_ERROR_CIPHERTEXT,     /* the ciphertext is malformed, which anyone can see */
} engine_status;

ENGINE_API const char *engine_status_text(engine_status status);
/* Overwrites memory in a way that the compiler cannot remove. NULL is allowed. */
ENGINE_API void engine_wipe(void *memory, size_t length);

/* Sets */

typedef enum engine_kind { ENGINE_SIGNATURE, ENGINE_KEM } engine_kind;

typedef enum engine_standing {
    ENGINE_STANDARD,
    ENGINE_CHOSEN, /* by NIST, with no final standard yet */
    ENGINE_DRAFT,
    ENGINE_CANDIDATE,
    ENGINE_SUPERSEDED,
    ENGINE_NOT_CHOSEN,
    ENGINE_WEAKENED, /* below the category that it claimed */
} engine_standing;

typedef enum engine_feature {
    ENGINE_CONTEXT = 1,        /* a message may have a context */
    ENGINE_PREHASH = 2,        /* the ENGINE_PREHASH_ encodings */
    ENGINE_UNENCODED = 4,      /* the encoding ENGINE_INTERNAL */
    ENGINE_DETERMINISTIC = 8,  /* it can sign without randomness */
    ENGINE_PIECES = 16,        /* a message may come from a source */
    ENGINE_MASKING = 32,       /* the option `masked` */
    ENGINE_STATEFUL = 64,      /* it signs only at a `hazardous_index` */
    ENGINE_ANY_OF_FAMILY = 128 /* it only verifies, under any key of a family: sizes are maxima */
} engine_feature;

/* A plain value, which only the look-ups fill. It owns nothing. Sizes that do not apply are 0. */
typedef struct engine_set {
    char name[ENGINE_MAX_NAME_BYTES];
    const char *engine; /* the name of its folder */
    engine_kind kind;
    unsigned category; /* NIST's, or 0 if it claims none */
    engine_standing standing;
    unsigned features;
    size_t public_key_bytes;
    size_t secret_key_bytes;
    size_t seed_bytes;       /* that make a key */
    size_t randomness_bytes; /* that one signature or encapsulation takes */
    size_t signature_bytes;
    size_t digest_bytes; /* of the encoding ENGINE_DIGEST */
    size_t ciphertext_bytes;
    size_t shared_secret_bytes;
    const struct engine_operations *operations; /* these two are the library's */
    const void *parameters;
} engine_set;

/* Fills `set` with the sets of every engine in turn; false past the last. LMS and XMSS have too
 * many to list, so this gives the usual ones. */
ENGINE_API bool engine_set_at(engine_set *set, size_t index);
/* Case and punctuation do not matter. After ENGINE_ERROR_NAME, `*why` says what is wrong, unless
 * `why` is NULL. */
ENGINE_CHECKED engine_status engine_set_named(engine_set *set, const char *name, const char **why);

/* Back ends. Keys take the fastest for this CPU, or the one that the environment variable
 * CROSSTLS_BACKEND names. An engine's own variable, such as CROSS_BACKEND, comes before that one.
 * They are read once, and a set-user-ID program ignores them. */

/* NULL if a variable names none that runs. */
ENGINE_API const char *engine_backend_name(const engine_set *set);
/* Those that run on this CPU and differ for this set, the fastest first; NULL past the last. */
ENGINE_API const char *engine_backend_at(const engine_set *set, size_t index);

/* Keys */

/* Calls task(argument, index) once for each index below `count`, and returns when all have. The
 * calls never wait for each other, so they may run on any threads, or one by one in any order. */
typedef void engine_parallel_for(void *context, size_t count,
                                 void (*task)(void *argument, size_t index), void *argument);

/* Zero leaves a field at its default, and the key keeps a copy. No option changes a result's bytes.
 * An engine that has no use for `threads` or `cache_bytes` ignores them. */
typedef struct engine_options {
    const char *backend;
    /* Random bytes, in place of the system's. False fails the call that needed them. */
    bool (*random)(void *context, uint8_t *bytes, size_t length);
    /* Memory for the key's secret part, in place of malloc and free: one block of any alignment,
     * wiped before it is freed. Both or neither. */
    void *(*secret_alloc)(void *context, size_t length);
    void (*secret_free)(void *context, void *memory, size_t length);
    /* Spreads one operation over up to `threads` tasks. More than one needs `parallel_for`. */
    size_t threads;
    engine_parallel_for *parallel_for;
    void *context;          /* the first argument of those functions; it must outlive the key */
    size_t cache_bytes;     /* the most memory for work that is kept between signatures */
    bool masked;            /* hashes secrets in two shares */
    bool verify_after_sign; /* verifies each signature before releasing it */
    uintptr_t reserved[8];  /* for later options; it must be zeros */
} engine_options;

typedef struct engine_key engine_key;

/* In all four, `options` may be NULL, and `*key` is NULL after an error. */
ENGINE_CHECKED engine_status engine_generate(engine_key **key, const engine_set *set,
                                             const engine_options *options);
/* `seed` is `seed_bytes` uniformly random bytes. */
ENGINE_CHECKED engine_status engine_key_from_seed(engine_key **key, const engine_set *set,
                                                  const uint8_t *seed, size_t length,
                                                  const engine_options *options);
ENGINE_CHECKED engine_status engine_key_from_secret(engine_key **key, const engine_set *set,
                                                    const uint8_t *secret_key, size_t length,
                                                    const engine_options *options);
/* Checks the encoding now, and expands the key when it is first used. */
ENGINE_CHECKED engine_status engine_key_from_public(engine_key **key, const engine_set *set,
                                                    const uint8_t *public_key, size_t length,
                                                    const engine_options *options);
/* Wipes and frees it. NULL is allowed. */
ENGINE_API void engine_key_free(engine_key *key);

/* These two last as long as the key. `length` may be NULL. */
ENGINE_API const engine_set *engine_key_set(const engine_key *key);
ENGINE_API const uint8_t *engine_key_public(const engine_key *key, size_t *length);
/* Writes `secret_key_bytes`. */
ENGINE_CHECKED engine_status engine_key_export(const engine_key *key, uint8_t *secret_key);
/* The tests of a secret key that cost too much to make on loading it. */
ENGINE_CHECKED engine_status engine_key_check(const engine_key *key);
/* The engine's own key object, for the calls that only its own header has. It lasts as
 * long as `key`. NULL if there is no memory to expand a public key. */
ENGINE_API void *engine_key_native(const engine_key *key);

/* Signatures */

typedef enum engine_encoding {
    ENGINE_PURE = 0,
    /* `bytes` is the message's digest by this function. The value ends its OID. */
    ENGINE_PREHASH_SHA2_256,
    ENGINE_PREHASH_SHA2_384,
    ENGINE_PREHASH_SHA2_512,
    ENGINE_PREHASH_SHA2_224,
    ENGINE_PREHASH_SHA2_512_224,
    ENGINE_PREHASH_SHA2_512_256,
    ENGINE_PREHASH_SHA3_224,
    ENGINE_PREHASH_SHA3_256,
    ENGINE_PREHASH_SHA3_384,
    ENGINE_PREHASH_SHA3_512,
    ENGINE_PREHASH_SHAKE128, /* 32 bytes */
    ENGINE_PREHASH_SHAKE256, /* 64 bytes */
    ENGINE_INTERNAL,         /* `bytes` is M' of FIPS 204 and 205, and there is no context */
    ENGINE_DIGEST,           /* `bytes` is what engine_digest_finish wrote; there is no context */
} engine_encoding;

/* `piece` points at the bytes from `offset` on, any number of them and 0 at the end, or returns
 * false, after which it is not called again. They must stay until its next call. Each pass runs in
 * order from offset 0, on the calling thread. Only SLH-DSA's signing makes two. */
typedef struct engine_source {
    bool (*piece)(void *context, uint64_t offset, const uint8_t **bytes, size_t *length);
    void *context;
} engine_source;

/* `{.bytes = text, .length = size}` is an ordinary message. */
typedef struct engine_message {
    const uint8_t *bytes;
    size_t length;
    const engine_source *source; /* in place of those two, unless the message is a digest */
    const uint8_t *context;
    size_t context_length;
    engine_encoding encoding;
} engine_message;

/* Writes `signature_bytes`, with fresh randomness that is hedged with the key and the message. */
ENGINE_CHECKED engine_status engine_sign(const engine_key *key, uint8_t *signature,
                                         const engine_message *message);
ENGINE_CHECKED engine_status engine_verify(const engine_key *key, const uint8_t *signature,
                                           size_t length, const engine_message *message);

/* The other ways to sign. At most one field is set. */
typedef struct engine_signing {
    bool deterministic;
    /* `randomness_bytes`, used as they are, as for known answers. With CROSS, signing two messages
     * with the same ones reveals the key. */
    const uint8_t *hazardous_randomness;
    /* The one-time key of a stateful set. YOU MUST HAVE RECORDED, DURABLY, THAT IT IS SPENT: two
     * messages at one index allow forgery. The OpenSSL provider keeps such a record. */
    const uint64_t *hazardous_index;
} engine_signing;

ENGINE_CHECKED engine_status engine_sign_with(const engine_key *key, uint8_t *signature,
                                              const engine_message *message,
                                              const engine_signing *how);

/* A set with `digest_bytes` starts by hashing the message, which may then come in pieces. The state
 * owns nothing: copy it by assignment, and drop it at any time. */
typedef struct engine_digest {
    uint64_t opaque[32];
} engine_digest;

ENGINE_CHECKED engine_status engine_digest_start(engine_digest *state, const engine_key *key,
                                                 const uint8_t *context, size_t context_length);
/* An error here or above spoils the state, and engine_digest_finish returns it. */
ENGINE_API void engine_digest_add(engine_digest *state, const uint8_t *piece, size_t length);
/* Writes `digest_bytes`, and leaves the state as it is. */
ENGINE_CHECKED engine_status engine_digest_finish(const engine_digest *state, uint8_t *digest);

/* KEMs. They write `ciphertext_bytes` and `shared_secret_bytes`. */

ENGINE_CHECKED engine_status engine_encapsulate(const engine_key *key, uint8_t *ciphertext,
                                                uint8_t *shared_secret);
/* With `randomness_bytes` of your own, as for known answers. They determine the secret. */
ENGINE_CHECKED engine_status engine_encapsulate_with(const engine_key *key, uint8_t *ciphertext,
                                                     uint8_t *shared_secret,
                                                     const uint8_t *hazardous_randomness);
/* A changed ciphertext is no error: it gives another secret, in the same time. */
ENGINE_CHECKED engine_status engine_decapsulate(const engine_key *key, uint8_t *shared_secret,
                                                const uint8_t *ciphertext, size_t length);

#ifdef __cplusplus
}
#endif

#endif
