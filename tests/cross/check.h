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

typedef enum operation { KEYGEN, SIGN, VERIFY, OPERATIONS } operation;

static inline cross_status run_example(example *it, operation task)
{
    const cross_set *set = it->set;
    if (task == KEYGEN)
        return cross_derive_public_key(set, it->public_key, it->secret_key, set->secret_key_bytes);
    if (task == SIGN)
        return cross_sign(set, it->signature, it->message, sizeof it->message, it->secret_key,
                          set->secret_key_bytes, it->randomness);
    return verify_example(it);
}

static inline example make_example(const cross_set *set)
{
    example it = {
        .set = set,
        .secret_key = random_bytes(set->secret_key_bytes),
        .public_key = random_bytes(set->public_key_bytes),
        .randomness = random_bytes(set->randomness_bytes),
        .signature = random_bytes(set->signature_bytes),
    };
    fill_random(it.message, sizeof it.message);
    CHECK_OK(run_example(&it, KEYGEN));
    CHECK_OK(run_example(&it, SIGN));
    return it;
}

static inline void free_example(example *it)
{
    free(it->secret_key);
    free(it->public_key);
    free(it->randomness);
    free(it->signature);
}

#endif
