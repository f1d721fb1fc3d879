/* What the engine's test programs share. */
#ifndef CROSS_TESTS_CHECK_H
#define CROSS_TESTS_CHECK_H

#include "../engines/check.h"
#include "cross.h"

#define CHECK_OK(call) CHECK((call) == CROSS_OK)

/* A key pair and a signature, each in an allocation of exactly its size. */
typedef struct example {
    const cross_set *set;
    uint8_t *secret_key, *public_key, *randomness, *signature;
    uint8_t message[33];
} example;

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

/* More than any stream needs. */
enum { STREAM_MEMORY_BYTES = 96000 };

static inline bool read_memory(void *signature, size_t offset, uint8_t *bytes, size_t length)
{
    memcpy(bytes, (const uint8_t *)signature + offset, length);
    return true;
}

static inline bool append(void *end, const uint8_t *bytes, size_t length)
{
    memcpy(*(uint8_t **)end, bytes, length);
    *(uint8_t **)end += length;
    return true;
}

/* `matrix` may be NULL. */
static inline cross_stored_key stored_key(const example *it, const uint8_t *matrix)
{
    return (cross_stored_key){it->set, it->public_key, it->set->public_key_bytes, matrix,
                              cross_matrix_bytes(it->set)};
}

static inline cross_status verify_example_streamed(const example *it)
{
    static uint8_t memory[STREAM_MEMORY_BYTES];
    uint8_t digest[CROSS_MAX_DIGEST_BYTES];
    digest_of(it->set, digest, it->message, sizeof it->message);
    const cross_stored_key key = stored_key(it, NULL);
    const cross_source source = {read_memory, it->signature, it->set->signature_bytes};
    return cross_verify_stream(&key, &source, digest, memory, sizeof memory);
}

/* All from SIGN to SIGN_IN_PIECES give the same signature, and so do the two streams that sign. */
typedef enum operation {
    KEYGEN,
    PREPARE_ONLY,
    SIGN,
    SIGN_PREPARED,
    SIGN_BATCH,
    SIGN_IN_PIECES,
    VERIFY,
    STREAM_KEYGEN,
    STREAM_SIGN,
    STREAM_SIGN_FASTER,
    OPERATIONS
} operation;

/* The streams have no back ends, so only a run on the portable one goes on to them. */
static inline operation operations_to_run(void)
{
    return strcmp(cross_backend_name(), "portable") == 0 ? OPERATIONS : STREAM_KEYGEN;
}

static inline cross_status run_stream(example *it, operation task)
{
    static uint8_t memory[STREAM_MEMORY_BYTES];
    const cross_set *set = it->set;
    const size_t length = cross_stream_memory_bytes(
        set, task == STREAM_SIGN_FASTER ? CROSS_STREAM_SIGN_FASTER : CROSS_STREAM_SIGN);
    if (task == STREAM_KEYGEN)
        return cross_derive_public_key_stream(set, it->public_key, it->secret_key,
                                              set->secret_key_bytes, memory, length);
    uint8_t digest[CROSS_MAX_DIGEST_BYTES];
    uint8_t *end = it->signature;
    digest_of(set, digest, it->message, sizeof it->message);
    return cross_sign_stream(set, append, &end, digest, it->secret_key, set->secret_key_bytes,
                             it->randomness, memory, length);
}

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
    if (task >= STREAM_KEYGEN)
        return run_stream(it, task);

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
