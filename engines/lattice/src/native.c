#include "native.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "mldsa.h"
#include "mlkem.h"

enum { LACKING, CLAIMED, COMPLETE };

#define KERNELS(name, width) [width] = {&lattice_kem_##name, &lattice_dsa_##name},
static const struct {
    const kem_kernels *kem;
    const dsa_kernels *dsa;
} kernels[WIDTH_COUNT] = {EACH_WIDTH(KERNELS)};

const kem_kernels *lattice_kem_for(const engine_backend *backend)
{
    return kernels[backend != NULL ? backend->arithmetic : WIDTH_PORTABLE].kem;
}

static uint8_t *aligned(void *memory)
{
    return (uint8_t *)memory + (0 - (uintptr_t)memory) % ALIGNMENT;
}

static size_t rows_bytes(const lattice_params *params)
{
    return is_kem(params) ? mlkem_rows_bytes(params) : mldsa_rows_bytes(params);
}

static size_t secret_block_bytes(const lattice_params *params)
{
    return ALIGNMENT - 1 +
           (is_kem(params) ? mlkem_secret_bytes(params) : mldsa_secret_bytes(params));
}

/* A public key that lacks everything, even its memory. */
static void begin_key(lattice_key *key, const engine_key *owner)
{
    key->params = owner->set.parameters;
    key->keccak = owner->backend->keccak;
    key->kem = kernels[owner->backend->arithmetic].kem;
    key->dsa = kernels[owner->backend->arithmetic].dsa;
    key->public_key = (uint8_t *)owner->public_key;
    key->secret = key->rows = NULL;
    key->has_rows = key->has_hash = false;
}

native_key *lattice_allocate(const engine_key *owner)
{
    const lattice_params *params = owner->set.parameters;
    const size_t encoded = owner->has_secret ? params->public_key_bytes + SLACK_BYTES : 0;
    native_key *native = malloc(sizeof *native + ALIGNMENT - 1 + rows_bytes(params) + encoded);
    if (native == NULL)
        return NULL;
    native->owner = owner;
    native->secret_block = NULL;
    atomic_init(&native->state, LACKING);
    begin_key(&native->key, owner);
    native->key.rows = aligned(native + 1);
    if (!owner->has_secret)
        return native;
    native->secret_block = engine_secret_alloc(&owner->options, secret_block_bytes(params));
    if (native->secret_block == NULL) {
        free(native);
        return NULL;
    }
    native->key.secret = aligned(native->secret_block);
    native->key.public_key = (uint8_t *)native->key.rows + rows_bytes(params);
    return native;
}

void lattice_free(void *native)
{
    const native_key *it = native;
    if (it->secret_block != NULL)
        engine_secret_free(&it->owner->options, it->secret_block,
                           secret_block_bytes(it->key.params));
    free(native);
}

void lattice_publish(native_key *native)
{
    const bool complete = native->key.has_rows && native->key.has_hash;
    atomic_store_explicit(&native->state, complete ? COMPLETE : LACKING, memory_order_release);
}

const uint8_t *lattice_known_hash(const native_key *native)
{
    return native != NULL && native->state == COMPLETE ? native->key.hash : NULL;
}

lattice_key *lattice_borrow(loan *it, const void *native)
{
    native_key *shared = it->native = (native_key *)native;
    int state = shared->state;
    it->own_rows = NULL;
    it->claimed =
        state == LACKING && atomic_compare_exchange_strong(&shared->state, &state, CLAIMED);
    if (it->claimed || state == COMPLETE)
        return &shared->key;

    begin_key(&it->copy, shared->owner);
    if (shared->owner->has_secret) {
        /* It lacks only its hash. */
        it->copy.public_key = shared->key.public_key;
        it->copy.secret = shared->key.secret;
        it->copy.rows = shared->key.rows;
        it->copy.has_rows = true;
        return &it->copy;
    }
    it->own_rows = malloc(ALIGNMENT - 1 + rows_bytes(it->copy.params));
    if (it->own_rows == NULL)
        return NULL;
    it->copy.rows = aligned(it->own_rows);
    return &it->copy;
}

void lattice_return(loan *it)
{
    if (it->claimed)
        lattice_publish(it->native);
    free(it->own_rows);
}
