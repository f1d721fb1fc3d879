/* LMS and XMSS under the contract. A secret key is its seed. */
#include "engine/descriptor.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "contract.h"
#include "names.h"
#include "signer.h"

typedef struct native_key {
    const engine_key *key;
    stateful_signer *signer; /* NULL for a public key */
    atomic_flag signing;
    uint8_t public_key[STATEFUL_MAX_PUBLIC_KEY_BYTES];
} native_key;

/* A set's `parameters` point at one of these, and its name has the rest. */
static const struct family_name {
    const char *name;
    stateful_scheme scheme;
} families[] = {{"HSS", STATEFUL_HSS}, {"XMSS", STATEFUL_XMSS}, {"XMSSMT", STATEFUL_XMSSMT}};

static stateful_scheme scheme_of(const engine_set *set)
{
    return ((const struct family_name *)set->parameters)->scheme;
}

static engine_status check_public(const engine_set *set, const uint8_t *bytes, size_t length)
{
    stateful_key_info info;
    stateful_params params;
    const engine_status status =
        translated(stateful_inspect_public_key(&info, scheme_of(set), bytes, length));
    if (status != ENGINE_OK || set->features & ENGINE_ANY_OF_FAMILY)
        return status;
    /* A public key of HSS names its top level, with which the set's name begins. */
    const bool of_set = stateful_params_parse(&params, scheme_of(set), set->name) == STATEFUL_OK &&
                        params.levels == info.levels &&
                        strncmp(params.name, info.name, strlen(info.name)) == 0;
    return of_set ? ENGINE_OK : ENGINE_ERROR_KEY;
}

static void free_key(void *native)
{
    stateful_signer_free(((native_key *)native)->signer);
    free(native);
}

static engine_status load(void **native, const engine_key *key, engine_form form,
                          const uint8_t *bytes, size_t length)
{
    native_key *own = malloc(sizeof *own);
    if (own == NULL)
        return ENGINE_ERROR_MEMORY;
    *own = (native_key){.key = key, .signing = ATOMIC_FLAG_INIT};
    stateful_params params;
    stateful_status status = STATEFUL_OK;
    if (form == FROM_PUBLIC) {
        memcpy(own->public_key, bytes, length);
    } else {
        status = stateful_params_parse(&params, scheme_of(&key->set), key->set.name);
        if (status == STATEFUL_OK)
            status =
                stateful_signer_load(&own->signer, &params, bytes, 0, &key->options, key->backend);
        if (status == STATEFUL_OK)
            status = stateful_public_key(own->signer, own->public_key);
    }
    if (status == STATEFUL_OK)
        *native = own;
    else
        free_key(own);
    return translated(status);
}

static const uint8_t *public_key(const void *native)
{
    return ((const native_key *)native)->public_key;
}

static void export_secret(const void *native, uint8_t *seed)
{
    const secret_key *key = &((const native_key *)native)->signer->key;
    memcpy(seed, key->seed, key->params.seed_bytes);
}

static engine_status sign(void *native, uint8_t *signature, const engine_message *message,
                          const engine_coins *coins)
{
    native_key *own = native;
    if (atomic_flag_test_and_set(&own->signing))
        return ENGINE_ERROR_IN_USE;
    const bool verifies = message->source != NULL || own->key->options.verify_after_sign;
    const stateful_status status = stateful_sign(own->signer, coins->index, signature, message,
                                                 verifies ? own->public_key : NULL);
    atomic_flag_clear(&own->signing);
    return status == STATEFUL_ERROR_SIGNATURE ? ENGINE_ERROR_FAULT : translated(status);
}

static engine_status verify(void *native, const uint8_t *signature, size_t length,
                            const engine_message *message)
{
    const native_key *own = native;
    const stateful_scheme scheme = scheme_of(&own->key->set);
    return translated(family_of(scheme)->verify(cthash_hashing(own->key->backend), scheme,
                                                signature, length, message, own->public_key,
                                                own->key->public_length));
}

static const engine_operations operations = {
    .choice = &stateful_choice,
    .check_public = check_public,
    .load = load,
    .free = free_key,
    .public_key = public_key,
    .export_secret = export_secret,
    .sign = sign,
    .verify = verify,
};

static void describe(engine_set *set, const stateful_params *params)
{
    /* SHAKE128 has half the strength of its 32 bytes. */
    set->category = params->hash == STATEFUL_SHAKE128 ? 1 : params->n == 24 ? 3 : 5;
    set->features |= ENGINE_STATEFUL;
    set->public_key_bytes = params->public_key_bytes;
    set->secret_key_bytes = set->seed_bytes = params->seed_bytes;
    set->signature_bytes = params->signature_bytes;
    stateful_append(set->name, params->scheme == STATEFUL_HSS ? "HSS-" : "");
    stateful_append(set->name, params->name);
}

static bool set_named(engine_set *set, const char *name, const char **why)
{
    const char *rest = name;
    size_t row = STATEFUL_HSS;
    if (stateful_take_word(&rest, "XMSS"))
        row = stateful_take_word(&rest, "MT") ? STATEFUL_XMSSMT : STATEFUL_XMSS;
    else if (stateful_take_word(&rest, "XMSSMT"))
        row = STATEFUL_XMSSMT;
    else if (!stateful_take_word(&rest, "HSS") && !stateful_take_word(&rest, "LMS"))
        return false;

    *set = (engine_set){
        .features = ENGINE_PIECES, .operations = &operations, .parameters = &families[row]};
    if (stateful_is_at_end(rest)) {
        set->features |= ENGINE_ANY_OF_FAMILY;
        set->public_key_bytes = STATEFUL_MAX_PUBLIC_KEY_BYTES;
        set->signature_bytes = STATEFUL_MAX_SIGNATURE_BYTES;
        engine_name_set(set, families[row].name);
        return true;
    }
    stateful_params params;
    const stateful_status status = stateful_params_parse(&params, families[row].scheme, rest);
    if (status == STATEFUL_OK)
        describe(set, &params);
    else
        *why = stateful_status_text(status);
    return status == STATEFUL_OK;
}

/* Each hash and kind of tree once, in sets whose keys are quick to make. */
static bool set_at(engine_set *set, size_t index)
{
    static const char *const usual[] = {
        "HSS-H10/W4",           "HSS-H5/W8,H5/W2",       "HSS-SHA256-192:H5/W4",
        "HSS-SHAKE256:H5/W1",   "XMSS-SHA2_10_256",      "XMSSMT-SHA2_20/4_192",
        "XMSSMT-SHA2_20/4_512", "XMSSMT-SHAKE_20/4_256", "XMSSMT-SHAKE256_20/4_256",
    };
    const char *why = NULL;
    return index < sizeof usual / sizeof *usual && set_named(set, usual[index], &why);
}

const engine engine_stateful = {.set_at = set_at, .set_named = set_named};
