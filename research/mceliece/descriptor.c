/* Classic McEliece under the contract, which holds a public key whole. */
#include "engine/descriptor.h"

#include <stdlib.h>

#include "src/internal.h"

typedef struct native_key {
    const engine_key *key;
    const uint8_t *public_key;
    uint8_t *secret_key; /* NULL in a public key */
    uint8_t rows[];
} native_key;

static engine_status check_public(const engine_set *set, const uint8_t *bytes, size_t length)
{
    const mceliece_set *own = set->parameters;
    const size_t row_bytes = MCELIECE_ROW_BYTES(own->m, own->n, own->t);
    for (size_t end = row_bytes; end <= length; end += row_bytes) {
        if (unused_bits(bytes[end - 1], own->n - own->m * own->t))
            return ENGINE_ERROR_KEY;
    }
    return ENGINE_OK;
}

static void free_key(void *native)
{
    native_key *own = native;
    engine_secret_free(&own->key->options, own->secret_key, own->key->set.secret_key_bytes);
    free(own);
}

static bool append(void *context, const uint8_t *row, size_t length)
{
    uint8_t **end = context;
    memcpy(*end, row, length);
    *end += length;
    return true;
}

static NOINLINE bool same_secret(const uint8_t *one, const uint8_t *other, size_t length)
{
    uint32_t difference = 0;
    for (size_t i = 0; i < length; i++)
        difference |= one[i] ^ other[i];
    uint32_t same = zero_mask(difference);
    /* The caller learns whether the key loaded. */
    ct_declassify(&same, sizeof same);
    return same;
}

/* A secret key starts with its seed. Making it again gives the public key, and checks all of it. */
static engine_status derive(native_key *own, engine_form form, const uint8_t *bytes, size_t length)
{
    const mceliece_set *set = own->key->set.parameters;
    const size_t words = MCELIECE_INVERSE_WORDS(set->m, set->t);
    own->secret_key = engine_secret_alloc(&own->key->options, own->key->set.secret_key_bytes);
    if (own->secret_key == NULL)
        return ENGINE_ERROR_MEMORY;
    uint32_t *inverse = malloc((words + MCELIECE_WORK_WORDS(set->m)) * sizeof *inverse);
    if (inverse == NULL)
        return ENGINE_ERROR_MEMORY;
    uint32_t *work = inverse + words;
    uint8_t *end = own->rows;
    mceliece_generate(set, own->key->backend->keccak, own->secret_key, inverse, work, bytes);
    const engine_status status =
        form == FROM_SEED || same_secret(own->secret_key, bytes, length)
            ? mceliece_give_rows(set, own->secret_key, inverse, work, append, &end)
            : ENGINE_ERROR_KEY;
    cthash_wipe(inverse, words * sizeof *inverse);
    free(inverse);
    cthash_wipe_stack();
    return status;
}

static engine_status load(void **native, const engine_key *key, engine_form form,
                          const uint8_t *bytes, size_t length)
{
    native_key *own = malloc(sizeof *own + (form == FROM_PUBLIC ? 0 : key->set.public_key_bytes));
    if (own == NULL)
        return ENGINE_ERROR_MEMORY;
    *own = (native_key){.key = key, .public_key = form == FROM_PUBLIC ? bytes : own->rows};
    const engine_status status = form == FROM_PUBLIC ? ENGINE_OK : derive(own, form, bytes, length);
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

static bool draw(void *native, uint8_t *bytes, size_t length)
{
    const engine_options *options = &((const native_key *)native)->key->options;
    for (size_t at = 0; at < length; at += ENGINE_MAX_RANDOM_BYTES) {
        if (engine_draw(options, bytes + at, MIN(length - at, ENGINE_MAX_RANDOM_BYTES)) !=
            ENGINE_OK)
            return false;
    }
    return true;
}

static engine_status encapsulate(void *native, uint8_t *ciphertext, uint8_t *shared_secret,
                                 const uint8_t *randomness)
{
    (void)randomness;
    const native_key *own = native;
    mceliece_sender sender;
    mceliece_sender_start(&sender, own->key->set.parameters, draw, native);
    mceliece_sender_add(&sender, own->public_key, own->key->set.public_key_bytes);
    return mceliece_sender_finish(&sender, own->key->backend->keccak, ciphertext, shared_secret);
}

static engine_status decapsulate(void *native, uint8_t *shared_secret, const uint8_t *ciphertext)
{
    const native_key *own = native;
    const mceliece_set *set = own->key->set.parameters;
    uint32_t *work = malloc(MCELIECE_WORK_WORDS(set->m) * sizeof *work);
    if (work == NULL)
        return ENGINE_ERROR_MEMORY;
    const engine_status status = mceliece_decapsulate(
        set, own->key->backend->keccak, own->secret_key, work, shared_secret, ciphertext);
    free(work);
    return status;
}

/* Back ends differ only in their Keccak. */
static engine_choice choice = {.work = WORK_ARITHMETIC};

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
    if (index >= MCELIECE_SETS)
        return false;
    const mceliece_set *own = &mceliece_sets[index];
    *set = (engine_set){
        .kind = ENGINE_KEM,
        .standing = ENGINE_WEAKENED,
        .public_key_bytes = MCELIECE_PUBLIC_KEY_BYTES(own->m, own->n, own->t),
        .secret_key_bytes = MCELIECE_SECRET_KEY_BYTES(own->m, own->n, own->t),
        .seed_bytes = MCELIECE_SEED_BYTES,
        .ciphertext_bytes = MCELIECE_CIPHERTEXT_BYTES(own->m, own->t),
        .shared_secret_bytes = MCELIECE_SHARED_BYTES,
        .operations = &operations,
        .parameters = own,
    };
    engine_name_set(set, own->name);
    return true;
}

const engine engine_mceliece = {.set_at = set_at};
