/* A key and what it makes, for a set of any engine and of either kind. */
#ifndef CONFORMANCE_EXAMPLE_H
#define CONFORMANCE_EXAMPLE_H

#include "../engines/check.h"
#include "engine/descriptor.h"

#define CHECK_OK(call) CHECK((call) == ENGINE_OK)
#define REFUSED(call, why) CHECK((call) == ENGINE_ERROR_##why)
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Each buffer is an allocation of exactly its size, so that a sanitizer sees a byte too many. */
typedef struct example {
    engine_set set;
    engine_options options; /* its random bytes come from `source` */
    engine_key *key;
    uint8_t *seed, *secret_key, *public_key, *randomness, *text;
    uint8_t *output; /* a signature, or a ciphertext */
    size_t output_bytes;
    uint8_t *sent, *received; /* a KEM's secret, at each end */
    engine_message message;
    uint64_t index;
} example;

enum { TEXT_BYTES = 300 }; /* more than two blocks of any hash */

/* Gives `bytes` and then a fixed filler. The draw whose number is `failing` fails. */
typedef struct random_source {
    const uint8_t *bytes;
    size_t length, position, draws, failing;
} random_source;

extern _Thread_local random_source source;
void rewind_source(const uint8_t *bytes, size_t length);

/* The life of a key, in order. Each step reads what earlier ones wrote to the example. */
typedef enum step {
    GENERATE,
    LOAD_SEED,
    EXPORT,
    LOAD_SECRET,
    CHECK_KEY,
    PRODUCE_DRAWN, /* signs or encapsulates with the plain call */
    PRODUCE,       /* the same, with the example's randomness or index */
    DECAPSULATE,
    REJECT, /* decapsulates a changed ciphertext */
    LOAD_PUBLIC,
    USE_PUBLIC, /* verifies or encapsulates */
    STEPS
} step;

static inline bool makes_key(step it)
{
    return it == GENERATE || it == LOAD_SEED || it == LOAD_SECRET || it == LOAD_PUBLIC;
}

static inline bool is_kem(const example *it)
{
    return it->set.kind == ENGINE_KEM;
}

static inline bool has(const example *it, engine_feature feature)
{
    return it->set.features & feature;
}

/* One that makes a key does not free the last. */
engine_status take_step(example *it, step which);
/* Takes a step that must succeed, frees the last key, and keeps the public key up to date. */
void advance(example *it, step which);
void drop_key(example *it);
void note_public_key(example *it);

/* Its inputs are random, and it has no key yet. */
example blank_example(const char *name);
/* It has a secret key, and every buffer is filled. */
example make_example(const char *name);
/* Shares the key and the inputs, and has outputs of its own, which free_outputs frees. */
example fork_example(const example *it);
void free_outputs(example *it);
void free_example(example *it);
bool same_outputs(const example *one, const example *other);

/* ENGINE_OK if the output verifies, or decapsulates to what was sent. A ciphertext that gives
 * another secret counts as ENGINE_ERROR_SIGNATURE. */
engine_status verdict(const example *it, const engine_key *key, const uint8_t *output,
                      size_t length);
/* The set that verifies under any key of the example's family, if there is one. */
bool family_of(engine_set *family, const example *it);

/* Cut short, or padded with zeros, in an allocation of exactly `new_length`. */
uint8_t *resized(const uint8_t *bytes, size_t length, size_t new_length);
bool is_zeros(const void *bytes, size_t length);

#endif
