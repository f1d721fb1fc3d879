/* SLH-DSA and SPHINCS+ under the contract. */
#include "engine/descriptor.h"

#include "contract.h"
#include "key.h"
#include "verify.h"

static engine_status load(void **native, const engine_key *key, engine_form form,
                          const uint8_t *bytes, size_t length)
{
    return translated(slhdsa_key_load((slhdsa_key **)native, key->set.parameters, bytes, length,
                                      form != FROM_PUBLIC, &key->options, key->backend));
}

static void free_key(void *native)
{
    slhdsa_key_free(native);
}

static const uint8_t *public_key(const void *native)
{
    return slhdsa_key_public(native);
}

static void export_secret(const void *native, uint8_t *secret_key)
{
    (void)slhdsa_key_export(native, secret_key);
}

static engine_status check(const void *native)
{
    return translated(slhdsa_key_check(native));
}

static engine_status sign(void *native, uint8_t *signature, const engine_message *message,
                          const engine_coins *coins)
{
    /* Whoever could change the message between the two passes could choose its leaf. */
    if (message->source != NULL && coins->randomness == NULL)
        return ENGINE_ERROR_UNSUPPORTED;
    return translated(slhdsa_sign_checked(native, signature, message, coins->randomness));
}

static engine_status verify(void *native, const uint8_t *signature, size_t length,
                            const engine_message *message)
{
    const slhdsa_key *key = native;
    (void)length;
    return translated(slhdsa_verify_checked(&key->hasher, signature, message));
}

static const engine_operations operations = {
    .choice = &slhdsa_choice_of_backend,
    .load = load,
    .free = free_key,
    .public_key = public_key,
    .export_secret = export_secret,
    .check = check,
    .sign = sign,
    .verify = verify,
};

static bool set_at(engine_set *set, size_t index)
{
    const slhdsa_set *own = slhdsa_set_at(index);
    if (own == NULL)
        return false;
    const unsigned of_fips_205 = ENGINE_CONTEXT | ENGINE_PREHASH | ENGINE_UNENCODED;
    *set = (engine_set){.category = own->category,
                        .standing = own->sphincs ? ENGINE_SUPERSEDED : ENGINE_STANDARD,
                        .features = ENGINE_DETERMINISTIC | ENGINE_PIECES |
                                    (own->sphincs ? 0 : of_fips_205) |
                                    (own->shake ? ENGINE_MASKING : 0),
                        .public_key_bytes = own->public_key_bytes,
                        .secret_key_bytes = own->secret_key_bytes,
                        .seed_bytes = own->seed_bytes,
                        .randomness_bytes = own->randomness_bytes,
                        .signature_bytes = own->signature_bytes,
                        .operations = &operations,
                        .parameters = own};
    engine_name_set(set, own->name);
    return true;
}

const engine engine_slhdsa = {.set_at = set_at};
