/* The key manager of the rows that stand in. Each function serves the plain case itself, and puts
 * any other to OpenSSL's own. */
#include "core/provider.h"
#include "operations/keymgmt.h"
#include "schemes/standard/original.h"
#include "schemes/standard/standard.h"

#include <openssl/core_names.h>
#include <string.h>
#include <strings.h>

static bool is_named(const OSSL_PARAM *param, const char *name)
{
    return strcmp(param->key, name) == 0;
}

static bool is_curve(const struct algorithm *algorithm)
{
    return algorithm->scheme->derive != NULL;
}

/* Whether `params` is just a valid public key by this name, which the empty key has now taken. */
static bool takes_public(struct key *key, const OSSL_PARAM params[], const char *name)
{
    if (key->public_key.data != NULL || params == NULL || params[0].key == NULL ||
        params[1].key != NULL || !is_named(params, name) ||
        params->data_type != OSSL_PARAM_OCTET_STRING)
        return false;
    (void)ERR_set_mark();

    bool ok = key_fill(key, NO_BYTES, (struct bytes){params->data, params->data_size});
    (void)ERR_pop_to_mark();
    return ok;
}

static int import_key(void *key, int selection, const OSSL_PARAM params[])
{
    struct original original;

    if ((selection & OSSL_KEYMGMT_SELECT_PUBLIC_KEY) &&
        takes_public(key, params, OSSL_PKEY_PARAM_PUB_KEY))
        return 1;

    bool ok = original_open_key(&original, key, EVP_PKEY_KEYPAIR) &&
              ORIGINAL(&original, IMPORT, import)(original.key, selection, params) &&
              original_copy_back(&original, key);
    original_close(&original);
    return ok;
}

static int export_key(void *keydata, int selection, OSSL_CALLBACK *callback, void *argument)
{
    struct key *key = keydata;
    struct original original;

    if (selection == SELECTION_TO_COMPARE)
        return callback(NO_PARAMETERS, argument);
    /* OpenSSL's X25519 would give zeros, which its encoders would then write as a public key. */
    if (key->public_key.data == NULL)
        return FAIL(key->algorithm, PROV_R_MISSING_KEY, "the key is empty");

    bool ok = original_open_key(&original, key, selection) &&
              ORIGINAL(&original, EXPORT, export)(original.key, selection, callback, argument);
    if (ok && selection == OSSL_KEYMGMT_SELECT_ALL)
        key->was_exported = true;
    original_close(&original);
    return ok;
}

static int set_params(void *keydata, const OSSL_PARAM params[])
{
    struct key *key = keydata;
    struct original original;

    if (!algorithm_signs(key->algorithm) &&
        takes_public(key, params, OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY))
        return 1;

    bool ok = original_open_key(&original, key, EVP_PKEY_KEYPAIR);
    OSSL_FUNC_keymgmt_set_params_fn *set = ORIGINAL(&original, SET_PARAMS, set_params);
    ok = ok && (set == NULL || (set(original.key, params) && original_copy_back(&original, key)));
    original_close(&original);
    return ok;
}

/* Whether it is one that libcrypto or libssl asks of every key, and has been answered. */
static bool answers(const struct key *key, OSSL_PARAM *param)
{
    const struct algorithm *algorithm = key->algorithm;
    bool signs = algorithm_signs(algorithm);

    if (is_named(param, OSSL_PKEY_PARAM_BITS))
        return OSSL_PARAM_set_int(param, (int)algorithm->key_bits);
    if (is_named(param, OSSL_PKEY_PARAM_SECURITY_BITS))
        return OSSL_PARAM_set_int(param, (int)algorithm_security_bits(algorithm));
    if (is_named(param, OSSL_PKEY_PARAM_MAX_SIZE))
        return OSSL_PARAM_set_int(
            param, (int)(signs ? algorithm->signature.most : algorithm->ciphertext_bytes));
    if (is_named(param, "security-category") &&
        OPENSSL_version_major() * 100 + OPENSSL_version_minor() >= 306)
        return OSSL_PARAM_set_int(param, is_curve(algorithm) ? 0 : (int)algorithm->category);
    if (signs && is_named(param, OSSL_PKEY_PARAM_MANDATORY_DIGEST))
        return OSSL_PARAM_set_utf8_string(param, "");
    if (signs && is_named(param, OSSL_PKEY_PARAM_DEFAULT_DIGEST))
        return true; /* by leaving it unset */
    return !signs && key->public_key.data != NULL &&
           is_named(param, OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY) &&
           OSSL_PARAM_set_octet_string(param, key->public_key.data, key->public_key.length);
}

static int get_params(void *key, OSSL_PARAM params[])
{
    OSSL_PARAM *param = params;
    struct original original;

    (void)ERR_set_mark();
    while (param != NULL && param->key != NULL && answers(key, param))
        param++;
    (void)ERR_pop_to_mark();
    if (param == NULL || param->key == NULL)
        return 1;

    bool asks_for_secret = OSSL_PARAM_locate(params, OSSL_PKEY_PARAM_PRIV_KEY) != NULL ||
                           OSSL_PARAM_locate(params, OSSL_PKEY_PARAM_ML_DSA_SEED) != NULL;
    bool ok = original_open_key(&original, key, asks_for_secret ? EVP_PKEY_KEYPAIR : 0) &&
              ORIGINAL(&original, GET_PARAMS, get_params)(original.key, params);
    original_close(&original);
    return ok;
}

static int match(const void *first, const void *second, int selection)
{
    const struct key *one = first;
    const struct key *other = second;
    struct original originals[2] = {{0}};

    if ((selection & OSSL_KEYMGMT_SELECT_PUBLIC_KEY) && one->public_key.data != NULL &&
        other->public_key.data != NULL)
        return bytes_equal(key_public(one), key_public(other));

    bool same = original_open_key(&originals[0], one, selection) &&
                original_open_key(&originals[1], other, selection) &&
                ORIGINAL(originals, MATCH, match)(originals[0].key, originals[1].key, selection);
    original_close(&originals[0]);
    original_close(&originals[1]);
    return same;
}

static int validate(const void *keydata, int selection, int check_type)
{
    const struct key *key = keydata;
    struct original original;

    if (!(selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY) && key->public_key.data != NULL)
        return 1; /* it was checked when it came in */

    bool ok = original_open_key(&original, key, selection);
    OSSL_FUNC_keymgmt_validate_fn *check = ORIGINAL(&original, VALIDATE, validate);
    ok = ok && (check == NULL || check(original.key, selection, check_type));
    original_close(&original);
    return ok;
}

/* New keys */

struct generation {
    const struct algorithm *algorithm;
    int selection;
    struct original original; /* these two once OpenSSL has taken over */
    void *theirs;
};

static bool hand_over(struct generation *generation)
{
    struct original *original = &generation->original;

    if (original->manager == NULL && original_open(original, generation->algorithm))
        generation->theirs =
            ORIGINAL(original, GEN_INIT, gen_init)(original->context, generation->selection, NULL);
    return generation->theirs != NULL;
}

/* libssl always names the group, which only X25519 looks at. */
static bool changes_nothing(const struct algorithm *algorithm, const OSSL_PARAM *param)
{
    return is_named(param, OSSL_PKEY_PARAM_GROUP_NAME) &&
           param->data_type == OSSL_PARAM_UTF8_STRING && param->data != NULL &&
           (!is_curve(algorithm) ||
            (param->data_size == strlen(algorithm->name) &&
             strncasecmp(param->data, algorithm->name, param->data_size) == 0));
}

static int generation_set_params(void *context, const OSSL_PARAM params[])
{
    struct generation *generation = context;
    const OSSL_PARAM *param = params;

    while (param != NULL && param->key != NULL && changes_nothing(generation->algorithm, param))
        param++;
    if (param == NULL || param->key == NULL)
        return 1;
    if (!hand_over(generation))
        return 0;

    OSSL_FUNC_keymgmt_gen_set_params_fn *set =
        ORIGINAL(&generation->original, GEN_SET_PARAMS, gen_set_params);
    return set != NULL && set(generation->theirs, params);
}

static void generation_end(void *context)
{
    struct generation *generation = context;

    if (generation == NULL)
        return;
    if (generation->theirs != NULL)
        ORIGINAL(&generation->original, GEN_CLEANUP, gen_cleanup)(generation->theirs);
    original_close(&generation->original);
    OPENSSL_free(generation);
}

static void *generation_begin(const struct algorithm *algorithm, int selection,
                              const OSSL_PARAM params[])
{
    struct generation *generation = OPENSSL_zalloc(sizeof *generation);
    int halves = selection & OSSL_KEYMGMT_SELECT_KEYPAIR;
    bool is_plain =
        halves == OSSL_KEYMGMT_SELECT_KEYPAIR || (halves == 0 && !algorithm_signs(algorithm));

    if (generation == NULL) {
        (void)FAIL_MEMORY(algorithm);
        return NULL;
    }
    generation->algorithm = algorithm;
    generation->selection = selection;
    if ((is_plain || hand_over(generation)) && generation_set_params(generation, params))
        return generation;
    generation_end(generation);
    return NULL;
}

/* From a seed, we make the key again, and its public half must be the same. */
static bool take_over_new_key(struct generation *generation, struct key *key,
                              OSSL_CALLBACK *callback, void *argument)
{
    struct original *original = &generation->original;

    original->key = ORIGINAL(original, GEN, gen)(generation->theirs, callback, argument);
    if (original->key == NULL)
        return false;

    bool ok = original_copy_back(original, key);
    ORIGINAL(original, FREE, free)(original->key);
    original->key = NULL;
    return ok;
}

static void *generate(void *context, OSSL_CALLBACK *callback, void *argument)
{
    struct generation *generation = context;
    struct key *key = key_new(generation->algorithm);

    if (key != NULL &&
        (generation->theirs != NULL ? take_over_new_key(generation, key, callback, argument)
                                    : !(generation->selection & OSSL_KEYMGMT_SELECT_KEYPAIR) ||
                                          key->algorithm->scheme->generate(key, NO_PARAMETERS)))
        return key;
    key_free(key);
    return NULL;
}

/* Lists of parameters, which are constants of OpenSSL's provider */

static const OSSL_PARAM *list(const struct algorithm *algorithm, int id, int selection)
{
    struct original original;
    void (*function)(void) = original_open(&original, algorithm)
                                 ? dispatch_find(original.functions, id)->function
                                 : NULL;
    const OSSL_PARAM *found = NULL;

    if (function == NULL)
        found = NULL;
    else if (id == OSSL_FUNC_KEYMGMT_IMPORT_TYPES || id == OSSL_FUNC_KEYMGMT_EXPORT_TYPES)
        found = ((OSSL_FUNC_keymgmt_import_types_fn *)function)(selection);
    else if (id == OSSL_FUNC_KEYMGMT_GEN_SETTABLE_PARAMS)
        found = ((OSSL_FUNC_keymgmt_gen_settable_params_fn *)function)(NULL, original.context);
    else
        found = ((OSSL_FUNC_keymgmt_gettable_params_fn *)function)(original.context);
    original_close(&original);
    return found;
}

#define LIST(name, id, selection, ...)                                                             \
    static const OSSL_PARAM *OF_ROW(name)(__VA_ARGS__)                                             \
    {                                                                                              \
        return list(THIS_ROW(provider), OSSL_FUNC_KEYMGMT_##id, selection);                        \
    }
#define ALGORITHM(...)                                                                             \
    static void *OF_ROW(new_key)(void *provider)                                                   \
    {                                                                                              \
        return key_new(THIS_ROW(provider));                                                        \
    }                                                                                              \
    static void *OF_ROW(begin)(void *provider, int selection, const OSSL_PARAM params[])           \
    {                                                                                              \
        return generation_begin(THIS_ROW(provider), selection, params);                            \
    }                                                                                              \
    LIST(gettable, GETTABLE_PARAMS, 0, void *provider)                                             \
    LIST(settable, SETTABLE_PARAMS, 0, void *provider)                                             \
    LIST(imported, IMPORT_TYPES, selection, void *provider, int selection)                         \
    LIST(exported, EXPORT_TYPES, selection, void *provider, int selection)                         \
    LIST(options, GEN_SETTABLE_PARAMS, 0, __attribute__((unused)) void *context, void *provider)   \
    static const OSSL_DISPATCH OF_ROW(functions)[] = {                                             \
        FUNCTION(KEYMGMT_NEW, OF_ROW(new_key)),                                                    \
        FUNCTION(KEYMGMT_GEN_INIT, OF_ROW(begin)),                                                 \
        FUNCTION(KEYMGMT_GEN_SET_PARAMS, generation_set_params),                                   \
        FUNCTION(KEYMGMT_GEN_SETTABLE_PARAMS, OF_ROW(options)),                                    \
        FUNCTION(KEYMGMT_GEN, generate),                                                           \
        FUNCTION(KEYMGMT_GEN_CLEANUP, generation_end),                                             \
        FUNCTION(KEYMGMT_FREE, keymgmt_free),                                                      \
        FUNCTION(KEYMGMT_LOAD, keymgmt_load),                                                      \
        FUNCTION(KEYMGMT_HAS, keymgmt_has),                                                        \
        FUNCTION(KEYMGMT_MATCH, match),                                                            \
        FUNCTION(KEYMGMT_VALIDATE, validate),                                                      \
        FUNCTION(KEYMGMT_DUP, keymgmt_duplicate),                                                  \
        FUNCTION(KEYMGMT_IMPORT, import_key),                                                      \
        FUNCTION(KEYMGMT_IMPORT_TYPES_EX, OF_ROW(imported)),                                       \
        FUNCTION(KEYMGMT_EXPORT, export_key),                                                      \
        FUNCTION(KEYMGMT_EXPORT_TYPES_EX, OF_ROW(exported)),                                       \
        FUNCTION(KEYMGMT_GET_PARAMS, get_params),                                                  \
        FUNCTION(KEYMGMT_GETTABLE_PARAMS, OF_ROW(gettable)),                                       \
        FUNCTION(KEYMGMT_SET_PARAMS, set_params),                                                  \
        FUNCTION(KEYMGMT_SETTABLE_PARAMS, OF_ROW(settable)),                                       \
        OSSL_DISPATCH_END,                                                                         \
    };
#include "schemes/standard/standard.def"
#undef ALGORITHM

const OSSL_DISPATCH *standard_key_manager(const struct algorithm *algorithm)
{
#define ALGORITHM(...)                                                                             \
    if (algorithm == THIS_ROW(algorithm->provider))                                                \
        return OF_ROW(functions);
#include "schemes/standard/standard.def"
#undef ALGORITHM
    return NULL;
}
