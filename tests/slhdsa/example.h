/* What the engine's test programs share. */
#ifndef SLHDSA_TESTS_EXAMPLE_H
#define SLHDSA_TESTS_EXAMPLE_H

#include "../engines/check.h"
#include "slhdsa.h"

#define CHECK_OK(call) CHECK((call) == SLHDSA_OK)

/* A stream over memory, which fails rather than pass its end. */
typedef struct tape {
    uint8_t *next;
    size_t left;
    bool failed;
} tape;

static inline uint8_t *advance(tape *it, size_t length)
{
    CHECK(!it->failed && length > 0 && length <= 32);
    it->failed = length > it->left;
    if (it->failed)
        return NULL;
    it->left -= length;
    it->next += length;
    return it->next - length;
}

static inline bool write_tape(void *context, const uint8_t *bytes, size_t length)
{
    uint8_t *at = advance(context, length);
    return at != NULL && memcpy(at, bytes, length) != NULL;
}

static inline bool read_tape(void *context, uint8_t *bytes, size_t length)
{
    const uint8_t *at = advance(context, length);
    return at != NULL && memcpy(bytes, at, length) != NULL;
}

/* A key pair, a message and room for a signature, each in an allocation of exactly its size. */
typedef struct example {
    const slhdsa_set *set;
    uint8_t *seed, *secret_key, *public_key, *randomness, *signature;
    slhdsa_message message;
} example;

/* Its keys and signature are only random bytes. */
static inline example blank_example(const slhdsa_set *set)
{
    static const uint8_t text[] = "a message";
    CHECK(set != NULL);
    return (example){set,
                     random_bytes(set->seed_bytes),
                     random_bytes(set->secret_key_bytes),
                     random_bytes(set->public_key_bytes),
                     random_bytes(set->randomness_bytes),
                     random_bytes(set->signature_bytes),
                     {.bytes = text, .length = sizeof text}};
}

static inline void free_example(example *it)
{
    free(it->seed);
    free(it->secret_key);
    free(it->public_key);
    free(it->randomness);
    free(it->signature);
}

static inline slhdsa_status derive_example(const example *it)
{
    return slhdsa_derive_keys(it->set, it->public_key, it->secret_key, it->seed,
                              it->set->seed_bytes);
}

static inline slhdsa_status stream_out(const example *it, size_t room)
{
    return slhdsa_sign_stream(it->set, write_tape, &(tape){it->signature, room, false},
                              &it->message, it->secret_key, it->set->secret_key_bytes,
                              it->randomness);
}

static inline slhdsa_status stream_in(const example *it, size_t length)
{
    return slhdsa_verify_stream(it->set, read_tape, &(tape){it->signature, length, false},
                                &it->message, it->public_key, it->set->public_key_bytes);
}

static inline slhdsa_status verify_example(const example *it)
{
    return slhdsa_verify(it->set, it->signature, it->set->signature_bytes, &it->message,
                         it->public_key, it->set->public_key_bytes);
}

#if __STDC_HOSTED__
static inline slhdsa_key *key_of(const example *it, const slhdsa_key_options *options)
{
    slhdsa_key *key = NULL;
    CHECK_OK(
        slhdsa_key_from_secret(&key, it->set, it->secret_key, it->set->secret_key_bytes, options));
    return key;
}

static inline slhdsa_status sign_example(const example *it, const slhdsa_key_options *options)
{
    slhdsa_key *key = key_of(it, options);
    const slhdsa_status status =
        slhdsa_key_sign_with(key, it->signature, &it->message, it->randomness);
    slhdsa_key_free(key);
    return status;
}

static inline example signed_example(const slhdsa_set *set)
{
    example it = blank_example(set);
    CHECK_OK(derive_example(&it));
    CHECK_OK(sign_example(&it, NULL));
    return it;
}
#endif

#endif
