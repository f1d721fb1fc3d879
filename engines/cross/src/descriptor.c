/* CROSS under the contract. */
#include "engine/descriptor.h"

#include "hash/secrets.h"
#include "xof.h"

/* No call here returns a status past those that the two enumerations share. */
_Static_assert((int)CROSS_ERROR_RANDOMNESS == ENGINE_ERROR_RANDOMNESS, "they must begin alike");

static engine_status check_public(const engine_set *set, const uint8_t *bytes, size_t length)
{
    return (engine_status)cross_check_public_key(set->parameters, bytes, length);
}

static engine_status load(void **native, const engine_key *key, engine_form form,
                          const uint8_t *bytes, size_t length)
{
    (void)length;
    return (engine_status)cross_key_load((cross_key **)native, key->set.parameters, bytes,
                                         form != FROM_PUBLIC, &key->options, key->backend);
}

static void free_key(void *native)
{
    cross_key_free(native);
}

static const uint8_t *public_key(const void *native)
{
    return cross_key_public(native);
}

static void export_secret(const void *native, uint8_t *secret_key)
{
    const cross_key *key = native;
    memcpy(secret_key, key->secret->secret_key, key->params->set.secret_key_bytes);
}

static engine_status digest_start(cthash_sponge *sponge, const engine_key *key,
                                  const engine_message *message)
{
    (void)message;
    cthash_init(sponge, key->backend->keccak, params_of(key->set.parameters)->rate);
    return ENGINE_OK;
}

static void digest_finish(cthash_sponge *sponge, const void *parameters, uint8_t *digest)
{
    xof_digest(sponge, parameters, digest);
}

static const uint8_t *digest_of(const cross_key *key, const engine_message *message,
                                uint8_t *digest)
{
    if (message->encoding == ENGINE_DIGEST)
        return message->bytes;
    cthash_sponge xof;
    xof_init(&xof, key);
    cthash_absorb(&xof, message->bytes, message->length);
    xof_digest(&xof, key->params, digest);
    return digest;
}

static engine_status sign(void *native, uint8_t *signature, const engine_message *message,
                          const engine_coins *coins)
{
    const cross_key *key = native;
    uint8_t buffer[CROSS_MAX_DIGEST_BYTES], randomness[CROSS_MAX_RANDOMNESS_BYTES];
    const uint8_t *digest = digest_of(key, message, buffer);
    memcpy(randomness, coins->randomness, key->params->set.randomness_bytes);
    cross_status status = coins->drawn ? cross_hedge(key, randomness, digest) : CROSS_OK;
    if (status == CROSS_OK)
        status = cross_sign_digest(key, signature, digest, randomness);
    cthash_wipe(randomness, sizeof randomness);
    return (engine_status)status;
}

static engine_status verify(void *native, const uint8_t *signature, size_t length,
                            const engine_message *message)
{
    uint8_t buffer[CROSS_MAX_DIGEST_BYTES];
    return (engine_status)cross_verify_digest(native, signature, length,
                                              digest_of(native, message, buffer));
}

static const engine_operations operations = {
    .choice = &cross_choice,
    .check_public = check_public,
    .load = load,
    .free = free_key,
    .public_key = public_key,
    .export_secret = export_secret,
    .sign = sign,
    .verify = verify,
    .digest_start = digest_start,
    .digest_finish = digest_finish,
};

static bool set_at(engine_set *set, size_t index)
{
    const cross_set *own = cross_set_at(index);
    if (own == NULL)
        return false;
    *set = (engine_set){.category = own->category,
                        .standing = ENGINE_NOT_CHOSEN,
                        .features = ENGINE_PIECES,
                        .public_key_bytes = own->public_key_bytes,
                        .secret_key_bytes = own->secret_key_bytes,
                        .seed_bytes = own->secret_key_bytes,
                        .randomness_bytes = own->randomness_bytes,
                        .signature_bytes = own->signature_bytes,
                        .digest_bytes = own->digest_bytes,
                        .operations = &operations,
                        .parameters = own};
    engine_name_set(set, own->name);
    return true;
}

const engine engine_cross = {.set_at = set_at};
