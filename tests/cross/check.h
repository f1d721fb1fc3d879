/* What the engine's test programs share. */
#ifndef CROSS_TESTS_CHECK_H
#define CROSS_TESTS_CHECK_H

#include <stdio.h>
#include <stdlib.h>

#include "cross.h"

#define CHECK(condition)                                                                           \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            (void)fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, __LINE__, #condition);          \
            abort();                                                                               \
        }                                                                                          \
    } while (0)
#define CHECK_OK(call) CHECK((call) == CROSS_OK)

/* SplitMix64 from a fixed seed: every run tests the same inputs. */
static inline uint64_t next_random(void)
{
    static _Thread_local uint64_t counter;
    uint64_t value = counter += 0x9e3779b97f4a7c15;
    value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
    value = (value ^ value >> 27) * 0x94d049bb133111eb;
    return value ^ value >> 31;
}

static inline void fill_random(uint8_t *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++)
        bytes[i] = (uint8_t)next_random();
}

/* A key pair and a signature, each in an allocation of exactly its size. */
typedef struct example {
    const cross_set *set;
    uint8_t *secret_key, *public_key, *randomness, *signature;
    uint8_t message[33];
} example;

static inline uint8_t *random_bytes(size_t length)
{
    uint8_t *bytes = malloc(length);
    CHECK(bytes != NULL);
    fill_random(bytes, length);
    return bytes;
}

static inline cross_status verify_example(const example *it)
{
    return cross_verify(it->set, it->signature, it->set->signature_bytes, it->message,
                        sizeof it->message, it->public_key, it->set->public_key_bytes);
}

static inline void digest_of(const cross_set *set, uint8_t *digest, const uint8_t *message,
                             size_t length)
{
    cross_message state;
    cross_message_init(&state, set);
    cross_message_update(&state, message, length);
    cross_message_digest(&state, digest);
}

/* The least helpful parallel_for that cross.h allows: one by one, and backwards. */
static inline void run_backwards(void *context, size_t count, void (*task)(void *, size_t),
                                 void *argument)
{
    (void)context;
    while (count-- > 0)
        task(argument, count);
}

/* All from SIGN to SIGN_IN_PIECES give the same signature. */
typedef enum operation {
    KEYGEN,
    PREPARE_ONLY,
    SIGN,
    SIGN_PREPARED,
    SIGN_BATCH,
    SIGN_IN_PIECES,
    VERIFY,
    OPERATIONS
} operation;

static inline cross_status run_with_key(example *it, operation task, const cross_key *key)
{
    uint8_t digest[CROSS_MAX_DIGEST_BYTES];
    digest_of(it->set, digest, it->message, sizeof it->message);
    if (task == SIGN_IN_PIECES)
        return cross_sign_digest(key, it->signature, digest, it->randomness);
    if (task == SIGN_BATCH) {
        const cross_sign_item item = {key, it->signature, digest, it->randomness, CROSS_OK};
        return cross_sign_batch((cross_sign_item[]){item, item}, 2);
    }
    cross_prepared *prepared = NULL;
    cross_status status = cross_prepared_new(&prepared, key);
    if (status == CROSS_OK)
        status = cross_prepare_from(prepared, it->randomness);
    if (status == CROSS_OK && task == SIGN_PREPARED)
        status = cross_finish(prepared, it->signature, digest);
    cross_prepared_free(prepared);
    return status;
}

static inline cross_status run_example(example *it, operation task)
{
    const cross_set *set = it->set;
    if (task == KEYGEN)
        return cross_derive_public_key(set, it->public_key, it->secret_key, set->secret_key_bytes);
    if (task == SIGN)
        return cross_sign(set, it->signature, it->message, sizeof it->message, it->secret_key,
                          set->secret_key_bytes, it->randomness);
    if (task == VERIFY)
        return verify_example(it);

    const cross_key_options options = {.threads = task == SIGN_IN_PIECES ? 2 : 1,
                                       .parallel_for = run_backwards};
    cross_key *key = NULL;
    cross_status status =
        cross_key_from_secret_with(&key, set, it->secret_key, set->secret_key_bytes, &options);
    if (status == CROSS_OK)
        status = run_with_key(it, task, key);
    cross_key_free(key);
    return status;
}

/* Its public key and signature are still noise. */
static inline example blank_example(const cross_set *set)
{
    example it = {
        .set = set,
        .secret_key = random_bytes(set->secret_key_bytes),
        .public_key = random_bytes(set->public_key_bytes),
        .randomness = random_bytes(set->randomness_bytes),
        .signature = random_bytes(set->signature_bytes),
    };
    fill_random(it.message, sizeof it.message);
    return it;
}

static inline example make_example(const cross_set *set)
{
    example it = blank_example(set);
    CHECK_OK(run_example(&it, KEYGEN));
    CHECK_OK(run_example(&it, SIGN));
    return it;
}

static inline cross_key *expand_example(const example *it, const cross_key_options *options)
{
    cross_key *key = NULL;
    CHECK_OK(cross_key_from_secret_with(&key, it->set, it->secret_key, it->set->secret_key_bytes,
                                        options));
    return key;
}

static inline void free_example(example *it)
{
    free(it->secret_key);
    free(it->public_key);
    free(it->randomness);
    free(it->signature);
}

#endif
