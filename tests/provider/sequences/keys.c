/* Steps that make, copy, compare and question keys. */
#include "world.h"

#include <openssl/err.h>

static const struct set *some_set(struct world *world)
{
    return one_in(world, 8) ? world->other_set : world->set;
}

static EVP_PKEY_CTX *context_for(struct world *world, const struct set *set)
{
    note(world, "%s", set->name);
    return EVP_PKEY_CTX_new_from_name(world->library, set->name, NULL);
}

static void add_generation_param(struct world *world, struct params *params, const struct set *set)
{
    if (set->is_standard && one_in(world, 8)) {
        add_octets(world, params, "dhkem-ikm", some_bytes(world, nearly(world, 32)));
        return;
    }
    switch (below(world, 8)) {
    case 0:
        add_text(world, params, "properties", one_in(world, 2) ? "provider=default" : "?fips=no");
        break;
    case 1:
        add_number(world, params, one_in(world, 2) ? "bits" : "seed", 128);
        break;
    case 2:
        add_text(world, params, "group", set->is_standard && one_in(world, 2) ? "x25519" : "none");
        break;
    default:
        add_octets(world, params, "seed", some_bytes(world, nearly(world, set->seed_bytes)));
    }
}

static void generate(struct world *world)
{
    const struct set *set = some_set(world);
    EVP_PKEY *model = one_in(world, 6) ? some_key(world) : NULL;
    EVP_PKEY_CTX *context = model != NULL ? EVP_PKEY_CTX_new_from_pkey(world->library, model, NULL)
                                          : context_for(world, set);
    bool parameters_only = one_in(world, 10);
    bool seeded = false;
    EVP_PKEY *key = NULL;

    world->has_decoded = model != NULL; /* the model may be such a key */
    if (parameters_only)
        note_status(world, "paramgen_init", EVP_PKEY_paramgen_init(context));
    else
        note_status(world, "keygen_init", EVP_PKEY_keygen_init(context));
    for (size_t turns = 1 + one_in(world, 3); turns > 0; turns--) {
        if (seeded && key != NULL && !set->is_standard)
            world->difference = "A seed";
        for (size_t count = below(world, 3); count > 0; count--) {
            struct params params = {0};

            for (size_t more = 1 + one_in(world, 4); more > 0; more--)
                add_generation_param(world, &params, set);
            if (!note_status(world, "set", EVP_PKEY_CTX_set_params(context, params.list)) &&
                seeded && !set->is_standard)
                world->difference = "A refused parameter";
            seeded |= OSSL_PARAM_locate(params.list, "seed") != NULL;
        }
        EVP_PKEY_free(key);
        key = NULL;
        note_status(world, "generate", EVP_PKEY_generate(context, &key));
    }
    keep_key(world, key);
    EVP_PKEY_CTX_free(context);
}

static struct blob some_secret(struct world *world, const struct set *set)
{
    if (one_in(world, 8)) /* whose root is wrong */
        return some_bytes(world, set->secret_bytes);
    return (struct blob){set->secret[one_in(world, 6)], nearly(world, set->secret_bytes)};
}

static struct blob some_public(struct world *world, const struct set *set)
{
    static const uint8_t zeros[KEY_ROOM]; /* a point of small order */

    if (set->is_standard && one_in(world, 8)) /* past ML-KEM's modulus */
        return one_in(world, 2) ? some_bytes(world, set->public_bytes)
                                : (struct blob){zeros, set->public_bytes};
    return (struct blob){set->public[one_in(world, 6)], nearly(world, set->public_bytes)};
}

static bool contradict(const OSSL_PARAM params[], size_t n)
{
    const OSSL_PARAM *secret = OSSL_PARAM_locate_const(params, "priv");
    const OSSL_PARAM *public = OSSL_PARAM_locate_const(params, "pub");

    return secret != NULL && public != NULL && secret->data_size == 4 * n &&
           (public->data_size != 2 * n ||
            memcmp((const uint8_t *)secret->data + 2 * n, public->data, 2 * n) != 0);
}

static void import(struct world *world)
{
    const struct set *set = some_set(world);
    EVP_PKEY_CTX *context = context_for(world, set);
    int selection = some_selection(world);
    struct params params = {0};
    EVP_PKEY *key = NULL;

    if (!one_in(world, 3))
        add_octets(world, &params, "priv", some_secret(world, set));
    if (!one_in(world, 3))
        add_octets(world, &params, "pub", some_public(world, set));
    if (one_in(world, set->is_standard ? 3 : 12))
        add_octets(world, &params, "seed",
                   (struct blob){set->seed[one_in(world, 6)], nearly(world, set->seed_bytes)});
    if (one_in(world, 12))
        add_number(world, &params, "bits", 7);
    if (!set->is_standard && contradict(params.list, set->n))
        world->difference = "Halves that do not match";
    note_status(world, "fromdata_init", EVP_PKEY_fromdata_init(context));
    note_status(world, "fromdata", EVP_PKEY_fromdata(context, &key, selection, params.list));
    keep_key(world, key);
    EVP_PKEY_CTX_free(context);
}

static void import_raw(struct world *world)
{
    const struct set *set = some_set(world);
    bool secret = one_in(world, 2);
    struct blob half = secret ? some_secret(world, set) : some_public(world, set);
    EVP_PKEY *key = (secret ? EVP_PKEY_new_raw_private_key_ex : EVP_PKEY_new_raw_public_key_ex)(
        world->library, set->name, NULL, half.data, half.length);

    note_bytes(world, secret ? "priv" : "pub", half.data, half.length);
    note_status(world, "new_raw", key != NULL);
    keep_key(world, key);
}

static void duplicate(struct world *world)
{
    EVP_PKEY *key = some_key(world);
    EVP_PKEY *copy = NULL;

    if (key == NULL)
        return;
    if (one_in(world, 5)) {
        copy = EVP_PKEY_new();
        if (!note_status(world, "copy_parameters", EVP_PKEY_copy_parameters(copy, key))) {
            EVP_PKEY_free(copy);
            return;
        }
    } else {
        copy = EVP_PKEY_dup(key);
        note_status(world, "dup", copy != NULL);
        if (strstr(EVP_PKEY_get0_type_name(key), "KEM") != NULL)
            world->difference = "Copying an ML-KEM key";
    }
    world->has_decoded = true; /* the original may be such a key */
    keep_key(world, copy);
    if (copy != NULL && world->difference != NULL) { /* OpenSSL's may be damaged out of sight */
        EVP_PKEY_free(copy);
        *world->key_at_stake = NULL;
    }
}

static void export(struct world *world)
{
    EVP_PKEY *key = some_key(world);
    int selection = some_selection(world);
    OSSL_PARAM *params = NULL;

    if (key != NULL && note_status(world, "todata", EVP_PKEY_todata(key, selection, &params)))
        for (const OSSL_PARAM *param = params; param != NULL && param->key != NULL; param++)
            note_bytes(world, param->key, param->data, param->data_size);
    OSSL_PARAM_free(params);
}

static void export_raw(struct world *world)
{
    EVP_PKEY *key = some_key(world);
    bool secret = one_in(world, 2);
    bool measures = one_in(world, 4);
    uint8_t half[KEY_ROOM];
    size_t length = nearly(world, secret ? world->set->secret_bytes : world->set->public_bytes);

    note(world, "secret=%d room=%zu measures=%d", secret, length, measures);
    if (key != NULL &&
        note_status(world, "get_raw",
                    (secret ? EVP_PKEY_get_raw_private_key
                            : EVP_PKEY_get_raw_public_key)(key, measures ? NULL : half, &length))) {
        note(world, "length=%zu", length);
        note_bytes(world, "half", half, measures ? 0 : length);
    }
}

static void get_param(struct world *world)
{
    static const struct {
        const char *name;
        unsigned type;
        bool only_ours;
    } known[] = {
        {"bits", OSSL_PARAM_INTEGER, false},
        {"security-bits", OSSL_PARAM_INTEGER, false},
        {"max-size", OSSL_PARAM_UNSIGNED_INTEGER, false},
        {"mandatory-digest", OSSL_PARAM_UTF8_STRING, false},
        {"pub", OSSL_PARAM_OCTET_STRING, false},
        {"priv", OSSL_PARAM_OCTET_STRING, false},
        {"seed", OSSL_PARAM_OCTET_STRING, false},
        {"group", OSSL_PARAM_UTF8_STRING, false},
        {"default-digest", OSSL_PARAM_UTF8_STRING, true},
        {"security-category", OSSL_PARAM_INTEGER, true},
        {"encoded-pub-key", OSSL_PARAM_OCTET_STRING, true},
    };
    static const size_t rooms[] = {KEY_ROOM, KEY_ROOM, KEY_ROOM, 4, 0};
    EVP_PKEY *key = some_key(world);
    size_t index = below(world, COUNT(known));
    unsigned type = one_in(world, 10) ? ONE_OF(world, known).type : known[index].type;
    size_t room = type <= OSSL_PARAM_UNSIGNED_INTEGER ? 8 : ONE_OF(world, rooms);
    uint64_t value[KEY_ROOM / 8] = {0};
    OSSL_PARAM params[] = {OSSL_PARAM_DEFN(known[index].name, type, room != 0 ? value : NULL, room),
                           OSSL_PARAM_END};

    if (known[index].only_ours && !world->set->is_standard)
        world->difference = "More parameters";
    note(world, "%s type=%u room=%zu", params->key, type, room);
    if (key != NULL && note_status(world, "get_params", EVP_PKEY_get_params(key, params))) {
        note(world, "size=%zd", (ssize_t)params->return_size);
        note_bytes(world, "value", value, sizeof value);
    }
}

static void set_param(struct world *world)
{
    static const char *const names[] = {"encoded-pub-key", "pub", "priv", "seed", "unknown"};
    size_t index = below(world, KEYS);
    const char *name = ONE_OF(world, names);
    struct params params = {0};

    add_octets(world, &params, name, some_public(world, world->set));
    if (world->keys[index] == NULL)
        return;
    if (name == names[0] && !world->set->is_standard)
        world->difference = "More parameters";

    int status = EVP_PKEY_set_params(world->keys[index], params.list);
    const char *cause = "";
    (void)ERR_peek_last_error_data(&cause, NULL);
    if (strstr(cause, "once it has been exported") != NULL)
        world->difference = "Changing a key that has been exported";
    note_status(world, "set_params", status);
    /* OpenSSL's SLH-DSA reports success for a parameter that it lacks, so only the key can tell. */
    if (!world->set->is_standard)
        note_half(world, world->keys[index], "pub");
    world->key_at_stake = &world->keys[index];
}

static void compare(struct world *world)
{
    EVP_PKEY *one = some_key(world);
    EVP_PKEY *other = some_key(world);

    if (one == NULL || other == NULL)
        return;
    /* This one first, or it would find the copies that the other leaves with each provider. */
    note_status(world, "parameters_eq", EVP_PKEY_parameters_eq(one, other));
    note_status(world, "eq", EVP_PKEY_eq(one, other));
}

static void check(struct world *world)
{
    static const struct {
        const char *name;
        int (*call)(EVP_PKEY_CTX *context);
    } checks[] = {
        {"check", EVP_PKEY_check},
        {"pairwise_check", EVP_PKEY_pairwise_check},
        {"private_check", EVP_PKEY_private_check},
        {"public_check", EVP_PKEY_public_check},
        {"public_check_quick", EVP_PKEY_public_check_quick},
        {"param_check", EVP_PKEY_param_check},
        {"param_check_quick", EVP_PKEY_param_check_quick},
    };
    EVP_PKEY *key = some_key(world);
    size_t index = below(world, COUNT(checks));

    if (key == NULL)
        return;

    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(world->library, key, NULL);
    note_status(world, checks[index].name, checks[index].call(context));
    EVP_PKEY_CTX_free(context);
}

static void describe(struct world *world)
{
    static const char *const names[] = {"SLH-DSA-SHA2-128f",
                                        "id-slh-dsa-sha2-128f",
                                        "slh-dsa-sha2-128F",
                                        "2.16.840.1.101.3.4.3.21",
                                        "SLH-DSA-SHAKE-128f",
                                        "SLH-DSA-SHA2-128f-WITH-SHA256",
                                        "RSA",
                                        "MLDSA44",
                                        "id-ml-dsa-65",
                                        "MLKEM768",
                                        "id-alg-ml-kem-512",
                                        "1.3.101.110"};
    EVP_PKEY *key = some_key(world);
    const char *name = ONE_OF(world, names);
    char digest[16] = "";
    int nid = -1;

    if (key == NULL)
        return;
    note(world, "bits=%d/%d size=%d id=%d/%d", EVP_PKEY_get_bits(key),
         EVP_PKEY_get_security_bits(key), EVP_PKEY_get_size(key), EVP_PKEY_get_id(key),
         EVP_PKEY_get_base_id(key));
    note_status(world, name, EVP_PKEY_is_a(key, name));
    note_status(world, "can_sign", EVP_PKEY_can_sign(key));
    note_status(world, "missing_parameters", EVP_PKEY_missing_parameters(key));
    note_status(world, "digest_name", EVP_PKEY_get_default_digest_name(key, digest, sizeof digest));
    note_status(world, "digest_nid", EVP_PKEY_get_default_digest_nid(key, &nid));
    note(world, "%s %d", digest, nid);
    note_status(world, "supports_digest",
                EVP_PKEY_digestsign_supports_digest(key, world->library, "SHA256", NULL));
}

static void other_operations(struct world *world)
{
    EVP_PKEY *key = some_key(world);

    if (key == NULL)
        return;

    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(world->library, key, NULL);
    note_status(world, "encapsulate_init", EVP_PKEY_encapsulate_init(context, NULL));
    note_status(world, "derive_init", EVP_PKEY_derive_init(context));
    note_status(world, "encrypt_init", EVP_PKEY_encrypt_init(context));
    note_status(world, "recover_init", EVP_PKEY_verify_recover_init(context));
    EVP_PKEY_CTX_free(context);
}

const struct step key_steps[] = {
    {generate, 3},   {import, 8},           {import_raw, 3}, {duplicate, 3}, {export, 3},
    {export_raw, 2}, {get_param, 5},        {set_param, 1},  {compare, 3},   {check, 3},
    {describe, 1},   {other_operations, 1}, {NULL, 0},
};
