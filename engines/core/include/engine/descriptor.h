/* What an engine gives libcrosstls: it defines `const engine engine_<folder>`.
 *
 * contract/ stands in front of every operation. By the time one is called, pointers, lengths and
 * features have been checked, the key has the half in use, and randomness has been drawn. After an
 * error, it zeroes the outputs. An operation wipes the stack and the heap that saw its secrets. */
#ifndef ENGINE_DESCRIPTOR_H
#define ENGINE_DESCRIPTOR_H

#include "engine/names.h"
#include "engine/options.h"
#include "hash/sponge.h"

typedef struct engine {
    /* Fills all of `set` but its `engine`; false past the last. */
    bool (*set_at)(engine_set *set, size_t index);
    /* Optional, in place of searching that list. False for a name that is none of the engine's,
     * after setting `*why` if it only seemed to be. */
    bool (*set_named)(engine_set *set, const char *name, const char **why);
} engine;

INLINE void engine_name_set(engine_set *set, const char *name)
{
    memcpy(set->name, name, MIN(strlen(name), sizeof set->name - 1));
}

typedef enum engine_form { FROM_PUBLIC, FROM_SECRET, FROM_SEED } engine_form;

struct engine_key {
    engine_set set;
    engine_options options; /* settled */
    const engine_backend *backend;
    bool has_secret;
    _Atomic(void *) native; /* NULL until a public key is first used */
    size_t public_length;
    uint8_t public_key[]; /* of a key without a secret */
};

typedef struct engine_coins {
    const uint8_t *randomness; /* NULL for a deterministic signature */
    bool drawn;                /* and so to be hedged, if the scheme does not do that by itself */
    uint64_t index;            /* of a stateful set */
} engine_coins;

/* Threads share `native`, so an operation that changes it guards it. */
typedef struct engine_operations {
    engine_choice *choice;

    /* Optional: refuses a malformed public key, cheaply. Loading one may then only lack memory. */
    engine_status (*check_public)(const engine_set *set, const uint8_t *bytes, size_t length);
    /* `key` outlives `*native`, and so do the bytes of a public key. */
    engine_status (*load)(void **native, const engine_key *key, engine_form form,
                          const uint8_t *bytes, size_t length);
    void (*free)(void *native);
    /* These three get a key with a secret. `check` is optional. */
    const uint8_t *(*public_key)(const void *native);
    void (*export_secret)(const void *native, uint8_t *secret_key);
    engine_status (*check)(const void *native);

    /* A set with `digest_bytes` never sees a source: contract/ hashes that with the next two. */
    engine_status (*sign)(void *native, uint8_t *signature, const engine_message *message,
                          const engine_coins *coins);
    engine_status (*verify)(void *native, const uint8_t *signature, size_t length,
                            const engine_message *message);
    /* Absorbs what comes before the bytes of `message`, which is pure or internal. */
    engine_status (*digest_start)(cthash_sponge *sponge, const engine_key *key,
                                  const engine_message *message);
    void (*digest_finish)(cthash_sponge *sponge, const void *parameters, uint8_t *digest);

    /* A set without `randomness_bytes` calls engine_draw for as many as it needs. */
    engine_status (*encapsulate)(void *native, uint8_t *ciphertext, uint8_t *shared_secret,
                                 const uint8_t *randomness);
    engine_status (*decapsulate)(void *native, uint8_t *shared_secret, const uint8_t *ciphertext);
} engine_operations;

#endif
