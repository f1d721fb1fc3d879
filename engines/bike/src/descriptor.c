/* BIKE under the contract. */
#include "engine/descriptor.h"

#include <stdlib.h>

#include "hash/secrets.h"
#include "kem.h"

/* The deepest chain is Karatsuba's recursion, on vectors that spill. */
enum { KEM_STACK_BYTES = 12288 };

extern const bike_kem bike_kem_portable, bike_kem_avx2, bike_kem_avx512;

static const bike_kem *const kems[WIDTH_COUNT] = {
    [WIDTH_PORTABLE] = &bike_kem_portable,
    [WIDTH_NEON] = &bike_kem_portable,
#ifdef CTHASH_HAVE_AVX2
    [WIDTH_AVX2] = &bike_kem_avx2,
    [WIDTH_AVX512] = &bike_kem_avx512,
#endif
};

typedef struct native_key {
    const engine_key *key;
    const bike_kem *kem;
    const uint8_t *public_key;
    uint8_t *secret_key; /* NULL in a public key */
} native_key;

static size_t memory_bytes(const native_key *own, bike_task task)
{
    return ROUND_UP(own->kem->memory_bytes(own->key->set.parameters, task), ALIGNMENT);
}

static bool begin(bike_job *job, const native_key *own, bike_task task)
{
    *job = (bike_job){own->key->set.parameters, own->key->backend->keccak,
                      aligned_alloc(ALIGNMENT, memory_bytes(own, task))};
    return job->memory != NULL;
}

INLINE void end(const bike_job *job, const native_key *own, bike_task task)
{
    cthash_wipe(job->memory, memory_bytes(own, task));
    free(job->memory);
    cthash_wipe_stack_bytes(KEM_STACK_BYTES);
}

static engine_status check_public(const engine_set *set, const uint8_t *bytes, size_t length)
{
    (void)length;
    return has_unused_bits(set->parameters, bytes) ? ENGINE_ERROR_KEY : ENGINE_OK;
}

static void free_key(void *native)
{
    native_key *own = native;
    engine_secret_free(&own->key->options, own->secret_key, own->key->set.secret_key_bytes);
    free(own);
}

static engine_status take_secret(native_key *own, engine_form form, const uint8_t *bytes)
{
    const engine_set *set = &own->key->set;
    const bike_task task = form == FROM_SEED ? BIKE_DERIVE : BIKE_ENCAPSULATE;
    bike_job job;
    own->secret_key = engine_secret_alloc(&own->key->options, set->secret_key_bytes);
    if (own->secret_key == NULL || !begin(&job, own, task))
        return ENGINE_ERROR_MEMORY;
    own->public_key = own->secret_key + public_key_at(job.params);
    if (form == FROM_SEED)
        own->kem->derive(&job, own->secret_key, bytes);
    else
        memcpy(own->secret_key, bytes, set->secret_key_bytes);
    /* That part of a secret key is the public key. */
    ct_declassify(own->secret_key + public_key_at(job.params), set->public_key_bytes);
    const bool valid = form == FROM_SEED || own->kem->check(&job, own->secret_key);
    end(&job, own, task);
    return valid ? ENGINE_OK : ENGINE_ERROR_KEY;
}

static engine_status load(void **native, const engine_key *key, engine_form form,
                          const uint8_t *bytes, size_t length)
{
    (void)length;
    native_key *own = malloc(sizeof *own);
    if (own == NULL)
        return ENGINE_ERROR_MEMORY;
    *own = (native_key){key, kems[key->backend->arithmetic], bytes, NULL};
    const engine_status status = form == FROM_PUBLIC ? ENGINE_OK : take_secret(own, form, bytes);
    if (status == ENGINE_OK)
        *native = own;
    else
        free_key(own);
    return status;
}

static const uint8_t *public_key(const void *native)
{
    return ((const native_key *)native)->public_key;
}

static void export_secret(const void *native, uint8_t *secret_key)
{
    const native_key *own = native;
    memcpy(secret_key, own->secret_key, own->key->set.secret_key_bytes);
}

static engine_status encapsulate(void *native, uint8_t *ciphertext, uint8_t *shared_secret,
                                 const uint8_t *randomness)
{
    const native_key *own = native;
    bike_job job;
    if (!begin(&job, own, BIKE_ENCAPSULATE))
        return ENGINE_ERROR_MEMORY;
    own->kem->encapsulate(&job, ciphertext, shared_secret, own->public_key, randomness);
    end(&job, own, BIKE_ENCAPSULATE);
    return ENGINE_OK;
}

static engine_status decapsulate(void *native, uint8_t *shared_secret, const uint8_t *ciphertext)
{
    const native_key *own = native;
    bike_job job;
    if (has_unused_bits(own->key->set.parameters, ciphertext))
        return ENGINE_ERROR_CIPHERTEXT;
    if (!begin(&job, own, BIKE_DECAPSULATE))
        return ENGINE_ERROR_MEMORY;
    own->kem->decapsulate(&job, shared_secret, ciphertext, own->secret_key);
    end(&job, own, BIKE_DECAPSULATE);
    return ENGINE_OK;
}

static engine_choice choice = {.work = WORK_ARITHMETIC, .variable = "BIKE_BACKEND"};

static const engine_operations operations = {
    .choice = &choice,
    .check_public = check_public,
    .load = load,
    .free = free_key,
    .public_key = public_key,
    .export_secret = export_secret,
    .encapsulate = encapsulate,
    .decapsulate = decapsulate,
};

static bool set_at(engine_set *set, size_t index)
{
    static const bike_params rows[] = {BIKE_PARAMS(BIKE_ROW_bikel1), BIKE_PARAMS(BIKE_ROW_bikel3),
                                       BIKE_PARAMS(BIKE_ROW_bikel5)};
    if (index >= sizeof rows / sizeof *rows)
        return false;
    const bike_params *params = &rows[index];
    *set = (engine_set){.name = "BIKE-L",
                        .kind = ENGINE_KEM,
                        .category = params->category,
                        .standing = ENGINE_NOT_CHOSEN,
                        .public_key_bytes = BIKE_ELEMENT_BYTES(params->r),
                        .secret_key_bytes = BIKE_SECRET_KEY_BYTES(params->r, params->d),
                        .seed_bytes = BIKE_RANDOM_BYTES,
                        .randomness_bytes = BIKE_RANDOM_BYTES,
                        .ciphertext_bytes = BIKE_CIPHERTEXT_BYTES(params->r),
                        .shared_secret_bytes = BIKE_HASH_BYTES,
                        .operations = &operations,
                        .parameters = params};
    set->name[strlen(set->name)] = (char)('0' + params->category);
    return true;
}

const engine engine_bike = {.set_at = set_at};
