/* The key manager: import, export, parameters, comparison and validation. */
#include "operations/keymgmt.h"

#include "core/options.h"
#include "core/provider.h"

#include <openssl/core_names.h>
#include <openssl/params.h>
#include <string.h>

/* OpenSSL names this parameter from 3.6 on. */
#define PARAM_CATEGORY "security-category"

void keymgmt_free(void *keydata)
{
    key_free(keydata);
}

void *keymgmt_duplicate(const void *keydata_from, int selection)
{
    return key_copy(keydata_from, selection);
}

/* Takes over the key that one of our decoders made. */
void *keymgmt_load(const void *reference, size_t reference_sz)
{
    void **slot = (void **)reference;

    if (reference_sz != sizeof *slot)
        return NULL;

    void *key = *slot;
    *slot = NULL;
    return key;
}

int keymgmt_has(const void *keydata, int selection)
{
    const struct key *key = keydata;

    return key != NULL &&
           (!(selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY) || key->secret_key.data != NULL) &&
           (!(selection & OSSL_KEYMGMT_SELECT_PUBLIC_KEY) || key->public_key.data != NULL);
}

static int match(const void *first, const void *second, int selection)
{
    const struct key *one = first;
    const struct key *other = second;
    const struct halves selected = key_halves(one, selection);

    if (strcmp(one->algorithm->name, other->algorithm->name) != 0)
        return 0;
    return !(selection & OSSL_KEYMGMT_SELECT_KEYPAIR) ||
           bytes_equal(selected.public_key, key_public(other)) ||
           bytes_equal(selected.secret_key, key_secret(other));
}

/* Each half was checked when it came in, which leaves the test of the pair. */
static int validate(const void *keydata, int selection, int check_type)
{
    struct key *key = (struct key *)keydata;

    (void)check_type;
    if (!key_require(key, selection))
        return 0;
    return (selection & OSSL_KEYMGMT_SELECT_KEYPAIR) != OSSL_KEYMGMT_SELECT_KEYPAIR ||
           key->algorithm->scheme->check(key);
}

/* Each half has two names. Where both are given, they must agree. */
static bool read_half(const struct algorithm *algorithm, const OSSL_PARAM *param,
                      struct halves *halves)
{
    bool is_seed = strcmp(param->key, PARAM_SEED) == 0;
    struct bytes *half = &halves->public_key;
    struct bytes value;

    if (is_seed && algorithm->scheme->stands_in)
        return true;
    if (is_seed || strcmp(param->key, OSSL_PKEY_PARAM_PRIV_KEY) == 0)
        half = &halves->secret_key;
    else if (strcmp(param->key, OSSL_PKEY_PARAM_PUB_KEY) != 0 &&
             strcmp(param->key, OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY) != 0)
        return true; /* unknown, so ignored */
    if (!(is_seed ? seed_from_param : bytes_from_param)(algorithm, param, &value))
        return false;
    if (half->data != NULL && !bytes_equal(*half, value))
        return FAIL(algorithm, PROV_R_INVALID_KEY, "\"%s\" contradicts an earlier parameter",
                    param->key);
    *half = value;
    return true;
}

#define FAIL_NO_HALF(key)                                                                          \
    FAIL((key)->algorithm, PROV_R_MISSING_KEY, "the selection names neither half of a key")

static int import_key(void *keydata, int selection, const OSSL_PARAM params[])
{
    struct key *key = keydata;
    const struct scheme *scheme = key->algorithm->scheme;
    struct halves halves = {NO_BYTES, NO_BYTES};

    if (!(selection & OSSL_KEYMGMT_SELECT_KEYPAIR))
        return !scheme->stands_in || FAIL_NO_HALF(key);
    for (const OSSL_PARAM *param = params; param != NULL && param->key != NULL; param++)
        if (!read_half(key->algorithm, param, &halves))
            return 0;
    if (!(selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY))
        halves.secret_key = NO_BYTES;
    if (scheme->import != NULL)
        return scheme->import(key, halves.secret_key, halves.public_key);
    return key_fill(key, halves.secret_key, halves.public_key);
}

static OSSL_PARAM *append_half(OSSL_PARAM *next, const char *name, struct bytes half)
{
    if (half.data != NULL)
        *next++ = OSSL_PARAM_construct_octet_string(name, (void *)half.data, half.length);
    return next;
}

static int export_key(void *keydata, int selection, OSSL_CALLBACK *callback, void *argument)
{
    OSSL_PARAM params[3];
    OSSL_PARAM *next = params;
    const struct key *key = keydata;
    const struct halves selected = key_halves(key, selection);

    if (selection == SELECTION_TO_COMPARE)
        return callback(NO_PARAMETERS, argument);
    if (!(selection & OSSL_KEYMGMT_SELECT_KEYPAIR) && key->algorithm->scheme->stands_in)
        return FAIL_NO_HALF(key);
    if (key->algorithm->scheme->stands_in && !key_require(key, OSSL_KEYMGMT_SELECT_PUBLIC_KEY))
        return 0;
    next = append_half(next, OSSL_PKEY_PARAM_PRIV_KEY, selected.secret_key);
    next = append_half(next, OSSL_PKEY_PARAM_PUB_KEY, selected.public_key);
    *next = OSSL_PARAM_construct_end();
    return callback(params, argument);
}

/* The lists of importable and exportable parameters are the tails of this one. */
enum { FIRST_IMPORTED = 6, FIRST_EXPORTED = 8, LIST_END = 10 };
static const OSSL_PARAM key_params[] = {
    OSSL_PARAM_int(OSSL_PKEY_PARAM_BITS, NULL),
    OSSL_PARAM_int(OSSL_PKEY_PARAM_SECURITY_BITS, NULL),
    OSSL_PARAM_int(PARAM_CATEGORY, NULL),
    OSSL_PARAM_int(OSSL_PKEY_PARAM_MAX_SIZE, NULL),
    OSSL_PARAM_utf8_string(OSSL_PKEY_PARAM_DEFAULT_DIGEST, NULL, 0),
    OSSL_PARAM_utf8_string(OSSL_PKEY_PARAM_MANDATORY_DIGEST, NULL, 0),
    [FIRST_IMPORTED] = OSSL_PARAM_octet_string(PARAM_SEED, NULL, 0),
    OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY, NULL, 0),
    [FIRST_EXPORTED] = OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PUB_KEY, NULL, 0),
    OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PRIV_KEY, NULL, 0),
    [LIST_END] = OSSL_PARAM_END,
};

static const OSSL_PARAM *import_types(int selection)
{
    return &key_params[(selection & OSSL_KEYMGMT_SELECT_KEYPAIR) ? FIRST_IMPORTED : LIST_END];
}

static const OSSL_PARAM *export_types(int selection)
{
    return &key_params[(selection & OSSL_KEYMGMT_SELECT_KEYPAIR) ? FIRST_EXPORTED : LIST_END];
}

static const OSSL_PARAM *gettable_params(void *provider)
{
    (void)provider;
    return key_params;
}

static bool answer_half(OSSL_PARAM *param, struct bytes half)
{
    return half.data == NULL || OSSL_PARAM_set_octet_string(param, half.data, half.length);
}

/* A parameter that the key lacks stays unmodified, which is how OpenSSL expects to be told. */
static bool answer(const struct key *key, OSSL_PARAM *param)
{
    const struct algorithm *algorithm = key->algorithm;
    const char *name = param->key;

    if (strcmp(name, OSSL_PKEY_PARAM_BITS) == 0 && algorithm->key_bits != 0)
        return OSSL_PARAM_set_uint(param, algorithm->key_bits);
    if (strcmp(name, OSSL_PKEY_PARAM_BITS) == 0 || strcmp(name, OSSL_PKEY_PARAM_SECURITY_BITS) == 0)
        return OSSL_PARAM_set_uint(param, category_bits(key_category(key)));
    if (strcmp(name, OSSL_PKEY_PARAM_MAX_SIZE) == 0)
        return OSSL_PARAM_set_size_t(param, algorithm_signs(algorithm)
                                                ? key_signature_bytes(key)
                                                : algorithm->ciphertext_bytes);
    if (strcmp(name, PARAM_CATEGORY) == 0)
        return OSSL_PARAM_set_uint(param, key_category(key));
    /* As OpenSSL's own schemes say it. EVP_PKEY_get_default_digest_name makes it "UNDEF". */
    if (strcmp(name, OSSL_PKEY_PARAM_MANDATORY_DIGEST) == 0 && algorithm->scheme->refuses_digest)
        return OSSL_PARAM_set_utf8_string(param, "");
    if (strcmp(name, OSSL_PKEY_PARAM_DEFAULT_DIGEST) == 0 ||
        strcmp(name, OSSL_PKEY_PARAM_MANDATORY_DIGEST) == 0)
        return OSSL_PARAM_set_utf8_string(param, "UNDEF");
    if (strcmp(name, OSSL_PKEY_PARAM_PUB_KEY) == 0 ||
        strcmp(name, OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY) == 0)
        return answer_half(param, key_public(key));
    if (strcmp(name, OSSL_PKEY_PARAM_PRIV_KEY) == 0 ||
        (strcmp(name, PARAM_SEED) == 0 && algorithm->secret_is_seed))
        return answer_half(param, key_secret(key));
    return true;
}

static int get_params(void *keydata, OSSL_PARAM params[])
{
    const struct key *key = keydata;
    const struct scheme *scheme = key->algorithm->scheme;

    for (OSSL_PARAM *param = params; param != NULL && param->key != NULL; param++)
        if (!answer(key, param))
            return FAIL(key->algorithm, PROV_R_FAILED_TO_SET_PARAMETER,
                        "the buffer for \"%s\" is too small or of the wrong type", param->key);
    return scheme->get_params == NULL || scheme->get_params(key, params);
}

static const OSSL_PARAM *settable_params(void *provider)
{
    static const OSSL_PARAM settable[] = {
        OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY, NULL, 0), OSSL_PARAM_END};

    (void)provider;
    return settable;
}

/* Serves EVP_PKEY_set1_encoded_public_key on an empty key. */
static int set_params(void *keydata, const OSSL_PARAM params[])
{
    struct key *key = keydata;
    const OSSL_PARAM *param = OSSL_PARAM_locate_const(params, OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY);
    struct bytes public_key;

    return param == NULL || (bytes_from_param(key->algorithm, param, &public_key) &&
                             key_fill(key, NO_BYTES, public_key));
}

/* Only the functions that start without a key need to be told their row. */
#define ALGORITHM(...)                                                                             \
    static void *OF_ROW(new_key)(void *provider)                                                   \
    {                                                                                              \
        return key_new(THIS_ROW(provider));                                                        \
    }                                                                                              \
    static void *OF_ROW(begin)(void *provider, int selection, const OSSL_PARAM params[])           \
    {                                                                                              \
        return keygen_begin(THIS_ROW(provider), selection, params);                                \
    }                                                                                              \
    static const OSSL_PARAM *OF_ROW(settable)(void *keygen, void *provider)                        \
    {                                                                                              \
        return keygen_settable_params(THIS_ROW(provider), keygen);                                 \
    }                                                                                              \
    static const OSSL_DISPATCH OF_ROW(functions)[] = {                                             \
        FUNCTION(KEYMGMT_NEW, OF_ROW(new_key)),                                                    \
        FUNCTION(KEYMGMT_GEN_INIT, OF_ROW(begin)),                                                 \
        FUNCTION(KEYMGMT_GEN_SET_PARAMS, keygen_set_params),                                       \
        FUNCTION(KEYMGMT_GEN_SETTABLE_PARAMS, OF_ROW(settable)),                                   \
        FUNCTION(KEYMGMT_GEN, keygen_run),                                                         \
        FUNCTION(KEYMGMT_GEN_CLEANUP, keygen_end),                                                 \
        FUNCTION(KEYMGMT_FREE, keymgmt_free),                                                      \
        FUNCTION(KEYMGMT_LOAD, keymgmt_load),                                                      \
        FUNCTION(KEYMGMT_HAS, keymgmt_has),                                                        \
        FUNCTION(KEYMGMT_MATCH, match),                                                            \
        FUNCTION(KEYMGMT_VALIDATE, validate),                                                      \
        FUNCTION(KEYMGMT_DUP, keymgmt_duplicate),                                                  \
        FUNCTION(KEYMGMT_IMPORT, import_key),                                                      \
        FUNCTION(KEYMGMT_IMPORT_TYPES, import_types),                                              \
        FUNCTION(KEYMGMT_EXPORT, export_key),                                                      \
        FUNCTION(KEYMGMT_EXPORT_TYPES, export_types),                                              \
        FUNCTION(KEYMGMT_GET_PARAMS, get_params),                                                  \
        FUNCTION(KEYMGMT_GETTABLE_PARAMS, gettable_params),                                        \
        FUNCTION(KEYMGMT_SET_PARAMS, set_params),                                                  \
        FUNCTION(KEYMGMT_SETTABLE_PARAMS, settable_params),                                        \
        OSSL_DISPATCH_END,                                                                         \
    };
#include "algorithms.def"
#undef ALGORITHM

OSSL_ALGORITHM *keymgmt_entries(const struct algorithm *algorithm, OSSL_ALGORITHM *next)
{
    static const OSSL_DISPATCH *const functions[ROW_COUNT] = {
#define ALGORITHM(...) OF_ROW(functions),
#include "algorithms.def"
#undef ALGORITHM
    };
    const OSSL_DISPATCH *own = algorithm->key_manager;

    *next++ = ENTRY(algorithm, "", own != NULL ? own : functions[ROW_OF(algorithm)]);
    return next;
}
