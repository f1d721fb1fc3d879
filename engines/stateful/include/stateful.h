/* libstateful: the stateful hash-based signatures LMS/HSS (RFC 8554, 9858) and XMSS and XMSS^MT
 * (RFC 8391), with every parameter set of NIST SP 800-208.
 *
 * Verifying is safe for anyone. SIGNING IS NOT: two messages signed at one index allow forgery, and
 * this library keeps no record of indexes. Sign through the OpenSSL provider, which does, unless
 * you have such a record of your own.
 *
 * The library opens no file, starts no thread and draws no random bytes. Any function may be called
 * from any thread, but a signer takes one call at a time. */
#ifndef STATEFUL_H
#define STATEFUL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(STATEFUL_BUILDING_SHARED) && defined(__GNUC__)
#define STATEFUL_API __attribute__((visibility("default")))
#else
#define STATEFUL_API
#endif
#if defined(__GNUC__)
#define STATEFUL_VERDICT __attribute__((warn_unused_result))
#else
#define STATEFUL_VERDICT
#endif

#define STATEFUL_MAX_LEVELS 12
#define STATEFUL_MAX_NAME_BYTES 72
#define STATEFUL_MAX_SEED_BYTES 192
#define STATEFUL_MAX_PUBLIC_KEY_BYTES 132
#define STATEFUL_MAX_SIGNATURE_BYTES 104520

typedef enum stateful_status {
    STATEFUL_OK = 0,
    STATEFUL_ERROR_ARGUMENT,         /* a required pointer is NULL, or a value is out of range */
    STATEFUL_ERROR_MEMORY,           /* an allocation failed */
    STATEFUL_ERROR_BACKEND,          /* no back end of that name runs on this CPU */
    STATEFUL_ERROR_HSS_SYNTAX,       /* the text is not a list of levels */
    STATEFUL_ERROR_HSS_HEIGHT,       /* a height is not 5, 10, 15, 20 or 25 */
    STATEFUL_ERROR_HSS_WIDTH,        /* a Winternitz width is not 1, 2, 4 or 8 */
    STATEFUL_ERROR_HSS_LEVELS,       /* more than 8 levels */
    STATEFUL_ERROR_HSS_HASH,         /* an unknown hash, or two different ones */
    STATEFUL_ERROR_XMSS_NAME,        /* not the name of an XMSS set */
    STATEFUL_ERROR_XMSSMT_NAME,      /* not the name of an XMSS^MT set */
    STATEFUL_ERROR_SEED_LENGTH,      /* the seed has the wrong length for its set */
    STATEFUL_ERROR_KEY_TYPE,         /* the public key's type codes name no set */
    STATEFUL_ERROR_KEY_LENGTH,       /* the public key has the wrong length for its set */
    STATEFUL_ERROR_SIGNATURE_LENGTH, /* the signature is cut short, or has bytes to spare */
    STATEFUL_ERROR_SIGNATURE,        /* the signature does not verify */
    STATEFUL_ERROR_READ,             /* a source or a reader failed */
    STATEFUL_ERROR_INDEX,            /* the key has no such index */
    STATEFUL_ERROR_CACHE_VERSION,    /* not a cache, or one of another format */
    STATEFUL_ERROR_CACHE,            /* the cache is damaged, or another key's */
} stateful_status;

/* A description of a status, for error messages. For parameters, it says what is allowed. */
STATEFUL_API const char *stateful_status_text(stateful_status status);

/* Parameter sets. */

/* A raw key does not tell its scheme. A single LMS tree is HSS with one level. */
typedef enum stateful_scheme { STATEFUL_HSS, STATEFUL_XMSS, STATEFUL_XMSSMT } stateful_scheme;

typedef enum stateful_hash {
    STATEFUL_SHA256,
    STATEFUL_SHA512,
    STATEFUL_SHAKE128,
    STATEFUL_SHAKE256,
} stateful_hash;

/* A plain value that owns nothing. Only stateful_params_parse fills it. */
typedef struct stateful_params {
    char name[STATEFUL_MAX_NAME_BYTES]; /* the canonical text, which parses to the same set */
    stateful_scheme scheme;
    stateful_hash hash;
    unsigned n;                           /* bytes of a hash value: 24, 32 or 64 */
    unsigned levels;                      /* trees from the root to a message */
    uint8_t heights[STATEFUL_MAX_LEVELS]; /* top first */
    uint8_t widths[STATEFUL_MAX_LEVELS];  /* bits of a Winternitz digit */
    uint32_t type;                        /* the type code of XMSS or XMSS^MT; 0 for HSS */
    bool in_sp800_208;
    /* Indexes run from 0 to one less than this. An HSS key with a total height of 65 or more has
     * more leaves, but stops at UINT64_MAX. */
    uint64_t signatures;
    size_t seed_bytes;
    size_t public_key_bytes;
    size_t signature_bytes;
} stateful_params;

/* HSS: levels, top first, after an optional hash: "H10/W4,H5/W8", "SHAKE256-192:H10/W4". The hashes
 * are SHA256 (the default), SHA256-192, SHAKE256 and SHAKE256-192. The RFCs' names are understood
 * too: "LMS_SHA256_M24_H10/LMOTS_SHA256_N24_W4".
 * XMSS and XMSS^MT: "XMSS-SHA2_10_256", "XMSSMT-SHAKE256_40/8_192", with or without the first word.
 * Case, spaces and the choice of punctuation do not matter. */
STATEFUL_API stateful_status stateful_params_parse(stateful_params *params, stateful_scheme scheme,
                                                   const char *text);

/* What a public key tells. That of HSS names only its top tree. */
typedef struct stateful_key_info {
    char name[STATEFUL_MAX_NAME_BYTES]; /* of the set; for HSS, of the top level alone */
    stateful_hash hash;
    unsigned n;
    unsigned levels;
    size_t max_signature_bytes;
} stateful_key_info;

/* Checks the type codes and the length, as stateful_verify does. */
STATEFUL_API stateful_status stateful_inspect_public_key(stateful_key_info *info,
                                                         stateful_scheme scheme,
                                                         const uint8_t *public_key, size_t length);

/* Verifying. Every length must be exact. No function allocates. */

STATEFUL_API STATEFUL_VERDICT stateful_status
stateful_verify(stateful_scheme scheme, const uint8_t *signature, size_t signature_length,
                const uint8_t *message, size_t message_length, const uint8_t *public_key,
                size_t public_key_length);

/* A message of any size, read once and in order. `next` points to its next piece, which must last
 * until the following call and is empty at the end, and returns whether it could. */
typedef struct stateful_reader {
    bool (*next)(void *context, const uint8_t **piece, size_t *length);
    void *context;
} stateful_reader;

/* As stateful_verify, and as fast. A signature may be rejected before the message is read. */
STATEFUL_API STATEFUL_VERDICT stateful_status stateful_verify_pieces(
    stateful_scheme scheme, const uint8_t *signature, size_t signature_length,
    const stateful_reader *message, const uint8_t *public_key, size_t public_key_length);

/* Bytes that need not be in memory. `read` copies `length` <= 64 of them, from `offset` on, and
 * returns whether it could. No byte is asked for twice, and none past the end. */
typedef struct stateful_source {
    bool (*read)(void *context, size_t offset, uint8_t *bytes, size_t length);
    void *context;
    size_t length;
} stateful_source;

/* Verifies HSS in very little stack, with portable code. The message is read in order. So is the
 * signature, except that each lower public key is read before the part that signs it. */
STATEFUL_API STATEFUL_VERDICT stateful_status
stateful_hss_verify_stream(const stateful_source *signature, const stateful_source *message,
                           const uint8_t *public_key, size_t public_key_length);
/* The same for XMSS and XMSS^MT. Both sources are read in order. */
STATEFUL_API STATEFUL_VERDICT stateful_status stateful_xmss_verify_stream(
    stateful_scheme scheme, const stateful_source *signature, const stateful_source *message,
    const uint8_t *public_key, size_t public_key_length);

/* Signers. */

/* The back ends that run on this CPU, the fastest first; NULL past the last. */
STATEFUL_API const char *stateful_backend_at(size_t index);
/* The default: the fastest, unless STATEFUL_BACKEND named another when it was first needed.
 * NULL if that one does not run here; what needs it then fails with STATEFUL_ERROR_BACKEND. */
STATEFUL_API const char *stateful_backend_name(void);

/* Calls task(argument, index) once for each index below `count`, and returns when all have. The
 * calls never wait for each other, so they may run on any threads, or one by one in any order. */
typedef void stateful_parallel_for(void *context, size_t count,
                                   void (*task)(void *argument, size_t index), void *argument);

/* Zero or NULL leaves a field at its default. No option changes a key or a signature. */
typedef struct stateful_options {
    const char *backend; /* a name from stateful_backend_at */
    /* How many levels below its root the cache keeps of each tree: 1 to 15, the default. It keeps
     * at least half, because fewer would take more memory. */
    unsigned cached_height;
    /* Spreads the building of trees over up to `threads` tasks, which `parallel_for` runs. */
    size_t threads;
    stateful_parallel_for *parallel_for;
    /* Memory for the copy of the seed, in place of malloc and free: one block of any alignment,
     * wiped before it is freed. Both or neither. */
    void *(*secret_alloc)(void *context, size_t length);
    void (*secret_free)(void *context, void *memory, size_t length);
    void *context; /* the first argument of those three; it must outlive the signer */
} stateful_options;

/* A secret key, and a cache of its trees. */
typedef struct stateful_signer stateful_signer;

/* The secret key is `seed_bytes` uniformly random bytes, used with one parameter set only:
 * SEED || I of the top tree for HSS, and SK_SEED || SK_PRF || SEED for XMSS. This call is quick,
 * and builds no tree. `options` may be NULL. `*signer` is NULL after an error. */
STATEFUL_API stateful_status stateful_signer_new(stateful_signer **signer,
                                                 const stateful_params *params, const uint8_t *seed,
                                                 size_t seed_length,
                                                 const stateful_options *options);
/* Wipes and frees it. NULL is allowed. */
STATEFUL_API void stateful_signer_free(stateful_signer *signer);

/* While a tree of 1,024 leaves or more is built at once, tells how many of them are done, on the
 * calling thread. Each tree starts again from its first leaf. NULL ends the reports. */
typedef void stateful_progress(void *context, uint64_t done, uint64_t total);
STATEFUL_API void stateful_signer_watch(stateful_signer *signer, stateful_progress *progress,
                                        void *context);

/* Key generation: writes `public_key_bytes`, after building the top tree unless it is cached. */
STATEFUL_API stateful_status stateful_public_key(stateful_signer *signer, uint8_t *public_key);

/* Builds the trees that signing at `index` needs, unless they are cached. It spends no index. */
STATEFUL_API stateful_status stateful_prepare(stateful_signer *signer, uint64_t index);

/* Writes `signature_bytes`, which must not overlap the message. THE CALLER MUST HAVE RECORDED,
 * DURABLY, THAT `index` IS SPENT, AND MUST NEVER PASS IT AGAIN with this seed, in any process.
 *
 * The signature depends on the seed, the index and the message alone. So whatever an upper tree
 * signs is the same each time, and indexes may come in any order. Rising order is the quick one:
 * each call then builds a share of the trees that later ones need. */
STATEFUL_API stateful_status stateful_hazardous_sign_at(stateful_signer *signer, uint64_t index,
                                                        uint8_t *signature, const uint8_t *message,
                                                        size_t message_length);

/* What one index signs of a message: the set's hash function over the salt and then the message.
 * The salt follows from the index and the seed. Show it to nobody before that index is spent. */
typedef struct stateful_message_hash {
    uint8_t salt[256];
    size_t salt_bytes;
    uint8_t value[64]; /* the first `n` */
} stateful_message_hash;

/* The same signature in two steps, so that a message which cannot be read costs no index. The first
 * does the work of stateful_prepare too, and spends no index. */
STATEFUL_API stateful_status stateful_hash_message(stateful_signer *signer, uint64_t index,
                                                   stateful_message_hash *hash,
                                                   const stateful_reader *message);
/* THE RULE OF stateful_hazardous_sign_at HOLDS. This one also verifies its result under
 * `public_key`, which the caller could do only by reading the message again, and wipes a bad one.
 */
STATEFUL_API stateful_status stateful_hazardous_sign_hash_at(stateful_signer *signer,
                                                             uint64_t index, uint8_t *signature,
                                                             const stateful_message_hash *hash,
                                                             const uint8_t *public_key);

/* The cache as bytes, so that another process need not build the trees again. They hold no secret
 * and no record of indexes: an old cache, or none, costs only time. They have a version, and a tag
 * that only the seed can make, because a false lower tree would make a leaf sign twice. */

/* The size of an export now. It changes as the signer works. */
STATEFUL_API size_t stateful_cache_bytes(const stateful_signer *signer);
/* `length` must be stateful_cache_bytes. */
STATEFUL_API stateful_status stateful_cache_export(stateful_signer *signer, uint8_t *cache,
                                                   size_t length);
/* Takes an export of the same seed, set and `cached_height`. An error changes nothing. The bytes
 * must not change during the call, so do not pass a shared mapping of a file. */
STATEFUL_API stateful_status stateful_cache_import(stateful_signer *signer, const uint8_t *cache,
                                                   size_t length);
/* Whether redoing the work since the last import or export would cost more than an export. A
 * process that signs once keeps signing even by storing the cache whenever this is true. */
STATEFUL_API bool stateful_cache_worth_storing(const stateful_signer *signer);

#ifdef __cplusplus
}
#endif

#endif
