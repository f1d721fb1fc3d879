/* libslhdsa: SLH-DSA (FIPS 205) and SPHINCS+ 3.1 "simple", 12 parameter sets of each.
 *
 * Start with slhdsa_generate, slhdsa_sign and slhdsa_verify. Every function may be called from any
 * thread, and threads may share a key. The library starts no thread of its own. */
#ifndef SLHDSA_H
#define SLHDSA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(SLHDSA_BUILDING_SHARED) && defined(__GNUC__)
#define SLHDSA_API __attribute__((visibility("default")))
#else
#define SLHDSA_API
#endif
#if defined(__GNUC__)
#define SLHDSA_VERDICT __attribute__((warn_unused_result))
#else
#define SLHDSA_VERDICT
#endif

#define SLHDSA_SET_COUNT 24
#define SLHDSA_MAX_PUBLIC_KEY_BYTES 64
#define SLHDSA_MAX_SECRET_KEY_BYTES 128
#define SLHDSA_MAX_SIGNATURE_BYTES 49856
#define SLHDSA_MAX_SEED_BYTES 96
#define SLHDSA_MAX_RANDOMNESS_BYTES 32
#define SLHDSA_MAX_CONTEXT_BYTES 255
#define SLHDSA_MAX_DIGEST_BYTES 64
#define SLHDSA_MAX_SECRET_PART_BYTES 128
#define SLHDSA_DEFAULT_CACHE_BYTES 262144
#define SLHDSA_NO_CACHE 1 /* a bound that no tree fits */

typedef enum slhdsa_status {
    SLHDSA_OK = 0,
    SLHDSA_ERROR_ARGUMENT,         /* a required pointer is NULL, or an enum has no such value */
    SLHDSA_ERROR_MEMORY,           /* an allocation failed */
    SLHDSA_ERROR_BACKEND,          /* no back end of that name runs on this CPU */
    SLHDSA_ERROR_KEY_LENGTH,       /* the key or seed has the wrong length for its set */
    SLHDSA_ERROR_KEY_MISMATCH,     /* the secret key's root is not that of its seeds */
    SLHDSA_ERROR_NO_SECRET,        /* this needs a secret key */
    SLHDSA_ERROR_SIGNATURE_LENGTH, /* the signature has the wrong length for its set */
    SLHDSA_ERROR_SIGNATURE,        /* the signature does not verify */
    SLHDSA_ERROR_RANDOMNESS,       /* the system gave no random bytes */
    SLHDSA_ERROR_CONTEXT_LENGTH,   /* the context has more than 255 bytes */
    SLHDSA_ERROR_DIGEST_LENGTH,    /* the digest has the wrong length for its hash function */
    SLHDSA_ERROR_ENCODING,         /* a context or a pre-hash where there can be none */
    SLHDSA_ERROR_MASKING,          /* only the SHAKE sets can be masked */
    SLHDSA_ERROR_FAULT,            /* the signature just made did not verify, and was withheld */
    SLHDSA_ERROR_STREAM,           /* a reader, a writer or a source failed */
} slhdsa_status;

/* A short description of a status, for error messages. */
SLHDSA_API const char *slhdsa_status_text(slhdsa_status status);

/* Overwrites memory in a way that the compiler cannot remove. */
SLHDSA_API void slhdsa_wipe(void *memory, size_t length);

/* Parameter sets. Use only pointers that the two look-ups return; a copy is not a set. */

typedef struct slhdsa_set {
    const char *name;  /* "SLH-DSA-SHA2-128s", or "sphincssha2128ssimple" for SPHINCS+ */
    unsigned category; /* NIST security category: 1, 3 or 5 */
    bool shake;        /* false for SHA-2 */
    bool sphincs;      /* SPHINCS+ 3.1, which has no context and no pre-hash */
    size_t public_key_bytes;
    size_t secret_key_bytes; /* the public key is its second half */
    size_t signature_bytes;
    size_t seed_bytes;       /* SK.seed, SK.prf and PK.seed */
    size_t randomness_bytes; /* opt_rand */
} slhdsa_set;

/* The 12 of FIPS 205 in the order of their OIDs, then those of SPHINCS+. NULL past the last. */
SLHDSA_API const slhdsa_set *slhdsa_set_at(size_t index);
/* Ignores case, '-', '_' and '+', so "SPHINCS+-SHA2-128s-simple" works too. NULL if unknown. */
SLHDSA_API const slhdsa_set *slhdsa_set_by_name(const char *name);

/* Back ends. Calls take the fastest for this CPU, or the one that the environment variable
 * SLHDSA_BACKEND names. It is read once, on first use, and a set-user-ID program ignores it. */

/* The back end in use, or NULL if SLHDSA_BACKEND names none that runs. */
SLHDSA_API const char *slhdsa_backend_name(void);
/* The back ends that run on this CPU, the default first; NULL past the last. */
SLHDSA_API const char *slhdsa_backend_at(size_t index);

/* Messages. `{.bytes = text, .length = size}` is a pure message with an empty context. */

typedef enum slhdsa_encoding {
    SLHDSA_PURE = 0,
    /* Pre-hash: `bytes` is the message's digest by this function. The value ends its OID. */
    SLHDSA_PREHASH_SHA2_256,
    SLHDSA_PREHASH_SHA2_384,
    SLHDSA_PREHASH_SHA2_512,
    SLHDSA_PREHASH_SHA2_224,
    SLHDSA_PREHASH_SHA2_512_224,
    SLHDSA_PREHASH_SHA2_512_256,
    SLHDSA_PREHASH_SHA3_224,
    SLHDSA_PREHASH_SHA3_256,
    SLHDSA_PREHASH_SHA3_384,
    SLHDSA_PREHASH_SHA3_512,
    SLHDSA_PREHASH_SHAKE128, /* 32 bytes */
    SLHDSA_PREHASH_SHAKE256, /* 64 bytes */
    /* `bytes` is M' itself, with no context. For SPHINCS+ this is the same as SLHDSA_PURE. */
    SLHDSA_INTERNAL,
} slhdsa_encoding;

typedef struct slhdsa_message {
    const uint8_t *bytes;
    size_t length;
    const uint8_t *context;
    size_t context_length;
    slhdsa_encoding encoding;
} slhdsa_message;

/* The length of a pre-hash encoding's digest; 0 for any other. */
SLHDSA_API size_t slhdsa_digest_bytes(slhdsa_encoding encoding);

/* Packed keys. Output buffers have the sizes that the set gives, and an error leaves them as they
 * were. */

/* Makes a key pair from the system's randomness. */
SLHDSA_API slhdsa_status slhdsa_generate(const slhdsa_set *set, uint8_t *public_key,
                                         uint8_t *secret_key);
/* Signs, hedged with the system's randomness. */
SLHDSA_API slhdsa_status slhdsa_sign(const slhdsa_set *set, uint8_t *signature,
                                     const slhdsa_message *message, const uint8_t *secret_key,
                                     size_t secret_key_length);

/* The next five use no heap and no system service, and are in a freestanding build too. */

SLHDSA_API SLHDSA_VERDICT slhdsa_status
slhdsa_verify(const slhdsa_set *set, const uint8_t *signature, size_t signature_length,
              const slhdsa_message *message, const uint8_t *public_key, size_t public_key_length);
/* Makes the key pair of `seed_bytes` uniformly random bytes. `seed` may be `secret_key`. */
SLHDSA_API slhdsa_status slhdsa_derive_keys(const slhdsa_set *set, uint8_t *public_key,
                                            uint8_t *secret_key, const uint8_t *seed,
                                            size_t seed_length);
/* Recomputes the root, which costs as much as making the key. */
SLHDSA_API slhdsa_status slhdsa_check_secret_key(const slhdsa_set *set, const uint8_t *secret_key,
                                                 size_t length);

/* Streams: the signature passes once, in order, and is never held whole. A callback moves exactly
 * `length` <= 32 bytes, or returns false, after which it is not called again. */
typedef bool slhdsa_writer(void *context, const uint8_t *bytes, size_t length);
typedef bool slhdsa_reader(void *context, uint8_t *bytes, size_t length);

/* `randomness` is `randomness_bytes` fresh bytes, or NULL for a deterministic signature. A secret
 * key with a wrong root shows only at the end: after any error, discard what was written. */
SLHDSA_API slhdsa_status slhdsa_sign_stream(const slhdsa_set *set, slhdsa_writer *write,
                                            void *context, const slhdsa_message *message,
                                            const uint8_t *secret_key, size_t secret_key_length,
                                            const uint8_t *randomness);
/* Reads `signature_bytes`. Whether more follow is the caller's to check. */
SLHDSA_API SLHDSA_VERDICT slhdsa_status slhdsa_verify_stream(const slhdsa_set *set,
                                                             slhdsa_reader *read, void *context,
                                                             const slhdsa_message *message,
                                                             const uint8_t *public_key,
                                                             size_t public_key_length);

/* Key objects, which take options and sign faster once warm. `*key` is NULL after an error. */

typedef struct slhdsa_key slhdsa_key;

/* Calls task(argument, index) once for each index below `count`, and returns when all have. The
 * calls never wait for each other, so they may run on any threads, or one by one in any order. */
typedef void slhdsa_parallel_for(void *context, size_t count,
                                 void (*task)(void *argument, size_t index), void *argument);

/* How a key works. Zero or NULL leaves a field at its default, and the key keeps a copy. None of
 * them changes a signature's bytes. */
typedef struct slhdsa_key_options {
    /* A name from slhdsa_backend_at, in place of slhdsa_backend_name(). */
    const char *backend;
    /* Memory for the key's secret part, in place of malloc and free: one block of at most
     * SLHDSA_MAX_SECRET_PART_BYTES, of any alignment, wiped before it is freed. Both or neither. */
    void *(*secret_alloc)(void *context, size_t length);
    void (*secret_free)(void *context, void *memory, size_t length);
    /* Spreads the trees of one signature over up to `threads` tasks, which `parallel_for` runs. */
    size_t threads;
    slhdsa_parallel_for *parallel_for;
    /* The first argument of those three functions. It must outlive the key. */
    void *context;
    /* The most memory for the top layers of the hypertree, in place of SLHDSA_DEFAULT_CACHE_BYTES.
     * From its second signature on, a key keeps the trees there that it has had to build. */
    size_t cache_bytes;
    /* Hashes secrets in two shares, with fresh masks from the system's randomness. */
    bool masked;
    /* Verifies each signature before releasing it. */
    bool verify_after_sign;
} slhdsa_key_options;

/* `options` may be NULL. Loading a key hashes no tree, and so does not check its root. */
SLHDSA_API slhdsa_status slhdsa_key_from_secret(slhdsa_key **key, const slhdsa_set *set,
                                                const uint8_t *secret_key, size_t length,
                                                const slhdsa_key_options *options);
SLHDSA_API slhdsa_status slhdsa_key_from_public(slhdsa_key **key, const slhdsa_set *set,
                                                const uint8_t *public_key, size_t length,
                                                const slhdsa_key_options *options);
/* As slhdsa_derive_keys. The packed secret key is the seed, then the public key's second half. */
SLHDSA_API slhdsa_status slhdsa_key_from_seed(slhdsa_key **key, const slhdsa_set *set,
                                              const uint8_t *seed, size_t length,
                                              const slhdsa_key_options *options);
/* Wipes and frees the key. NULL is allowed. */
SLHDSA_API void slhdsa_key_free(slhdsa_key *key);

/* The packed public key, valid as long as `key` is. */
SLHDSA_API const uint8_t *slhdsa_key_public(const slhdsa_key *key);
/* Writes the packed secret key. */
SLHDSA_API slhdsa_status slhdsa_key_export(const slhdsa_key *key, uint8_t *secret_key);
/* As slhdsa_check_secret_key. */
SLHDSA_API slhdsa_status slhdsa_key_check(const slhdsa_key *key);
/* Builds all the trees that fit the key's cache now, rather than over its next signatures. */
SLHDSA_API slhdsa_status slhdsa_key_warm(const slhdsa_key *key);

/* Signs, hedged with the system's randomness. A secret key with a wrong root is refused. */
SLHDSA_API slhdsa_status slhdsa_key_sign(const slhdsa_key *key, uint8_t *signature,
                                         const slhdsa_message *message);
/* `randomness` is `randomness_bytes` fresh bytes, or NULL for a deterministic signature. */
SLHDSA_API slhdsa_status slhdsa_key_sign_with(const slhdsa_key *key, uint8_t *signature,
                                              const slhdsa_message *message,
                                              const uint8_t *randomness);
SLHDSA_API SLHDSA_VERDICT slhdsa_status slhdsa_key_verify(const slhdsa_key *key,
                                                          const uint8_t *signature,
                                                          size_t signature_length,
                                                          const slhdsa_message *message);

/* Batches. Neighbouring items share the lanes, if their keys are of one set and back end. Each item
 * gets the status that slhdsa_key_verify would return. The result is SLHDSA_OK if all are, and
 * otherwise the first status that is not. This takes no heap, and up to 64 KiB of stack. */

typedef struct slhdsa_verify_item {
    const slhdsa_key *key;
    const uint8_t *signature;
    size_t signature_length;
    slhdsa_message message;
    slhdsa_status status;
} slhdsa_verify_item;

SLHDSA_API SLHDSA_VERDICT slhdsa_status slhdsa_verify_batch(slhdsa_verify_item *items,
                                                            size_t count);

/* Messages that are not in memory. A freestanding build only verifies them.
 *
 * `piece` points at the bytes from `offset` on, any number of them and 0 at the end, or returns
 * false, after which it is not called again. They must stay until its next call. Each pass runs in
 * order from offset 0, on the calling thread. */
typedef struct slhdsa_source {
    bool (*piece)(void *context, uint64_t offset, const uint8_t **bytes, size_t *length);
    void *context;
} slhdsa_source;

/* The source's bytes follow those of `message`, which usually has none, and is no pre-hash.
 *
 * Signing makes two passes, and signs the bytes of the second. `randomness` cannot be NULL: whoever
 * could change a message between the passes of a deterministic signature could choose its leaf. */
SLHDSA_API slhdsa_status slhdsa_key_sign_source(const slhdsa_key *key, uint8_t *signature,
                                                const slhdsa_message *message,
                                                const slhdsa_source *source,
                                                const uint8_t *randomness);
/* Makes one pass. */
SLHDSA_API SLHDSA_VERDICT slhdsa_status
slhdsa_verify_source(const slhdsa_set *set, const uint8_t *signature, size_t signature_length,
                     const slhdsa_message *message, const slhdsa_source *source,
                     const uint8_t *public_key, size_t public_key_length);

#ifdef __cplusplus
}
#endif

#endif
