/* A signer with a fixed seed, for the engine's test programs. */
#ifndef STATEFUL_TESTS_EXAMPLE_H
#define STATEFUL_TESTS_EXAMPLE_H

#include "../engines/check.h"
#include "stateful.h"

#define CHECK_OK(call) CHECK((call) == STATEFUL_OK)
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Each buffer is an allocation of exactly its size. */
typedef struct example {
    stateful_params params;
    stateful_signer *signer;
    uint8_t *seed, *public_key, *signature;
    uint8_t message[70]; /* more than one read of a stream */
} example;

typedef struct blob {
    uint8_t *bytes;
    size_t length;
} blob;

static inline stateful_params set_named(const char *name)
{
    stateful_params params;
    int scheme = STATEFUL_HSS;
    while (stateful_params_parse(&params, (stateful_scheme)scheme, name) != STATEFUL_OK)
        CHECK(scheme++ != STATEFUL_XMSSMT);
    return params;
}

/* It has no signer yet, and its public key and signature are noise. */
static inline example blank_example(const char *name)
{
    example it = {.params = set_named(name)};
    it.seed = random_bytes(it.params.seed_bytes);
    it.public_key = random_bytes(it.params.public_key_bytes);
    it.signature = random_bytes(it.params.signature_bytes);
    fill_random(it.message, sizeof it.message);
    return it;
}

static inline stateful_signer *new_signer(const example *it, const stateful_options *options)
{
    stateful_signer *signer = NULL;
    CHECK_OK(stateful_signer_new(&signer, &it->params, it->seed, it->params.seed_bytes, options));
    return signer;
}

static inline example make_example(const char *name, const stateful_options *options)
{
    example it = blank_example(name);
    it.signer = new_signer(&it, options);
    CHECK_OK(stateful_public_key(it.signer, it.public_key));
    return it;
}

static inline void sign_example(example *it, uint64_t index)
{
    CHECK_OK(stateful_hazardous_sign_at(it->signer, index, it->signature, it->message,
                                        sizeof it->message));
}

static inline stateful_status verify_example(const example *it)
{
    return stateful_verify(it->params.scheme, it->signature, it->params.signature_bytes,
                           it->message, sizeof it->message, it->public_key,
                           it->params.public_key_bytes);
}

static inline blob export_cache(stateful_signer *signer)
{
    const size_t length = stateful_cache_bytes(signer);
    const blob cache = {malloc(length), length};
    CHECK_OK(stateful_cache_export(signer, cache.bytes, length));
    return cache;
}

static inline void free_example(example *it)
{
    stateful_signer_free(it->signer);
    free(it->seed);
    free(it->public_key);
    free(it->signature);
}

#endif
