/* An engine for test_schemes.py, with one signature and one KEM. Both are hashes of the public key,
 * and protect nothing. */
#include "engine/descriptor.h"

#include <stdlib.h>

enum { BYTES = 32, SECRET_BYTES = 2 * BYTES };

struct toy {
    uint8_t seed[BYTES];
    uint8_t public_key[BYTES];
};

static void hash(uint8_t *out, const uint8_t *key, const uint8_t *input, size_t length)
{
    cthash_sponge sponge;

    cthash_init(&sponge, &cthash_keccak_portable, SHAKE256_RATE);
    cthash_absorb(&sponge, key, BYTES);
    cthash_absorb(&sponge, input, length);
    cthash_finish(&sponge, SHAKE_SUFFIX);
    cthash_squeeze(&sponge, out, BYTES);
}

static engine_status load(void **native, const engine_key *key, engine_form form,
                          const uint8_t *bytes, size_t length)
{
    struct toy *toy = *native = calloc(1, sizeof *toy);

    (void)key;
    (void)length;
    if (toy == NULL)
        return ENGINE_ERROR_MEMORY;
    memcpy(form == FROM_PUBLIC ? toy->public_key : toy->seed, bytes, BYTES);
    if (form != FROM_PUBLIC)
        hash(toy->public_key, toy->seed, NULL, 0);
    return ENGINE_OK;
}

static const uint8_t *public_key(const void *native)
{
    return ((const struct toy *)native)->public_key;
}

static void export_secret(const void *native, uint8_t *secret_key)
{
    memcpy(secret_key, native, SECRET_BYTES);
}

static engine_status sign(void *native, uint8_t *signature, const engine_message *message,
                          const engine_coins *coins)
{
    (void)coins;
    hash(signature, public_key(native), message->context, message->context_length);
    hash(signature, signature, message->bytes, message->length);
    return ENGINE_OK;
}

static engine_status verify(void *native, const uint8_t *signature, size_t length,
                            const engine_message *message)
{
    uint8_t expected[BYTES];

    (void)sign(native, expected, message, NULL);
    return memcmp(expected, signature, length) == 0 ? ENGINE_OK : ENGINE_ERROR_SIGNATURE;
}

static engine_status decapsulate(void *native, uint8_t *shared_secret, const uint8_t *ciphertext)
{
    hash(shared_secret, public_key(native), ciphertext, BYTES);
    return ENGINE_OK;
}

static engine_status encapsulate(void *native, uint8_t *ciphertext, uint8_t *shared_secret,
                                 const uint8_t *randomness)
{
    memcpy(ciphertext, randomness, BYTES);
    return decapsulate(native, shared_secret, ciphertext);
}

static bool set_at(engine_set *set, size_t index)
{
    static engine_choice choice = {.work = WORK_ARITHMETIC};
    static const engine_operations operations = {
        .choice = &choice,
        .load = load,
        .free = free,
        .public_key = public_key,
        .export_secret = export_secret,
        .sign = sign,
        .verify = verify,
        .encapsulate = encapsulate,
        .decapsulate = decapsulate,
    };
    static const engine_set sets[] = {
        {.name = "Hash-Sign", .features = ENGINE_CONTEXT, .signature_bytes = BYTES},
        {.name = "Hash-KEM",
         .kind = ENGINE_KEM,
         .randomness_bytes = BYTES,
         .ciphertext_bytes = BYTES,
         .shared_secret_bytes = BYTES},
    };

    if (index >= sizeof sets / sizeof *sets)
        return false;
    *set = sets[index];
    set->public_key_bytes = set->seed_bytes = BYTES;
    set->secret_key_bytes = SECRET_BYTES;
    set->operations = &operations;
    return true;
}

const engine engine_toy = {.set_at = set_at};
