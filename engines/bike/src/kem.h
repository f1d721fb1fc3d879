/* BIKE on packed keys, in the caller's memory. kem.c is compiled once for each back end. */
#ifndef BIKE_KEM_H
#define BIKE_KEM_H

#include "hash/sponge.h"
#include "rows.h"

enum { MAX_WEIGHT = 264 };

typedef struct bike_params {
    unsigned category;
    size_t r, d, t;
    /* The threshold is (base + slope * weight) >> 40, which equals the specification's quotient for
     * every weight, and needs no division. */
    uint64_t threshold_base, threshold_slope;
    uint32_t least_threshold;
} bike_params;

#define BIKE_PARAMS(row) BIKE_PARAMS_OF(row)
#define BIKE_PARAMS_OF(category, r, d, t, t0, t1, least)                                           \
    {                                                                                              \
        category, r, d, t, CEIL_DIV((uint64_t)(t0) << 40, 10000),                                  \
            CEIL_DIV((uint64_t)(t1) << 40, 100000000), least                                       \
    }

/* Where each field of a secret key starts. The lists come first. */
INLINE size_t h0_at(const bike_params *params)
{
    return 8 * params->d;
}

INLINE size_t public_key_at(const bike_params *params)
{
    return h0_at(params) + 2 * BIKE_ELEMENT_BYTES(params->r);
}

INLINE size_t sigma_at(const bike_params *params)
{
    return public_key_at(params) + BIKE_ELEMENT_BYTES(params->r);
}

/* No honest party sets the bits past r, and whether one is set is public. */
INLINE bool has_unused_bits(const bike_params *params, const uint8_t *element)
{
    return element[params->r / 8] >> params->r % 8 != 0;
}

/* A build with one set makes its parameters constants. */
#ifndef PARAMS_OF
#define PARAMS_OF(owner) ((owner)->params)
#endif

typedef enum bike_task { BIKE_DERIVE, BIKE_ENCAPSULATE, BIKE_DECAPSULATE } bike_task;

/* `memory` is aligned, and has the task's memory_bytes. It and the stack are left with secrets. */
typedef struct bike_job {
    const bike_params *params;
    const cthash_keccak *keccak;
    void *memory;
} bike_job;

typedef struct bike_kem {
    size_t (*memory_bytes)(const bike_params *params, bike_task task);
    void (*derive)(const bike_job *job, uint8_t *secret_key, const uint8_t *seed);
    /* Whether a secret key's parts belong together. It takes the memory of encapsulating. */
    bool (*check)(const bike_job *job, const uint8_t *secret_key);
    void (*encapsulate)(const bike_job *job, uint8_t *ciphertext, uint8_t *shared_secret,
                        const uint8_t *public_key, const uint8_t *m);
    void (*decapsulate)(const bike_job *job, uint8_t *shared_secret, const uint8_t *ciphertext,
                        const uint8_t *secret_key);
} bike_kem;

#endif
