/* Key management: no more than issuing certificates and making handshakes need. */
#include <string.h>

#include <openssl/rand.h>

#include "scheme.h"

/* crosstls-examine sees only the bytes that key generation writes. A library may read on into a
 * part that it left blank, so zeros follow each key. */
enum { BLANK_BYTES = 256 };

size_t key_size(const struct scheme *scheme, bool can_sign)
{
    return scheme->public_size + (can_sign ? scheme->secret_size : 0);
}

static void *key_new(void *scheme)
{
    struct key *key = OPENSSL_zalloc(sizeof *key);
    if (key != NULL)
        key->scheme = scheme;
    return key;
}

void key_free(void *opaque)
{
    struct key *key = opaque;
    if (key != NULL)
        OPENSSL_clear_free(key->bytes, key_size(key->scheme, key->can_sign));
    OPENSSL_free(key);
}

struct key *key_allocate(const struct scheme *scheme, bool can_sign)
{
    struct key *key = key_new((void *)scheme);
    if (key == NULL)
        return NULL;
    key->can_sign = can_sign;
    key->bytes = OPENSSL_zalloc(key_size(scheme, can_sign) + BLANK_BYTES);
    if (key->bytes != NULL)
        return key;
    key_free(key);
    return NULL;
}

static void *start_generation(void *scheme, int selection, const OSSL_PARAM params[])
{
    (void)selection, (void)params;
    return scheme;
}

static void end_generation(void *scheme)
{
    (void)scheme;
}

static void *generate(void *opaque, OSSL_CALLBACK *progress, void *argument)
{
    (void)progress, (void)argument;
    const struct scheme *scheme = opaque;
    struct key *key = key_allocate(scheme, true);
    if (key != NULL &&
        (scheme->has_library
             ? library_keypair(&scheme->library, key->bytes, key->bytes + scheme->public_size)
             : RAND_bytes(key->bytes, (int)scheme->public_size) == 1))
        return key;
    key_free(key);
    return NULL;
}

/* Takes over the key that a decoder made. */
static void *load(const void *reference, size_t size)
{
    struct key **held = (struct key **)reference;
    struct key *key = size == sizeof(void *) ? *held : NULL;
    if (key != NULL)
        *held = NULL;
    return key;
}

static int has(const void *opaque, int selection)
{
    const struct key *key = opaque;
    if (key == NULL || (selection & OSSL_KEYMGMT_SELECT_KEYPAIR) == 0)
        return key != NULL;
    return key->bytes != NULL && (key->can_sign || !(selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY));
}

static int match(const void *first, const void *second, int selection)
{
    const struct key *one = first;
    const struct key *other = second;
    return (selection & OSSL_KEYMGMT_SELECT_KEYPAIR) == 0 ||
           (one->bytes != NULL && other->bytes != NULL && one->scheme == other->scheme &&
            memcmp(one->bytes, other->bytes, one->scheme->public_size) == 0);
}

static bool answer(OSSL_PARAM params[], const char *name, size_t value)
{
    OSSL_PARAM *param = OSSL_PARAM_locate(params, name);
    return param == NULL || OSSL_PARAM_set_size_t(param, value);
}

static int get_params(void *opaque, OSSL_PARAM params[])
{
    const struct scheme *scheme = ((const struct key *)opaque)->scheme;
    OSSL_PARAM *digest = OSSL_PARAM_locate(params, OSSL_PKEY_PARAM_MANDATORY_DIGEST);
    return answer(params, OSSL_PKEY_PARAM_BITS, 8 * scheme->public_size) &&
           answer(params, OSSL_PKEY_PARAM_SECURITY_BITS, NOMINAL_SECURITY_BITS) &&
           answer(params, OSSL_PKEY_PARAM_MAX_SIZE, scheme->signature_size) &&
           (digest == NULL || OSSL_PARAM_set_utf8_string(digest, ""));
}

static const OSSL_PARAM *gettable_params(void *scheme)
{
    static const OSSL_PARAM GETTABLE[] = {
        OSSL_PARAM_int(OSSL_PKEY_PARAM_BITS, NULL),
        OSSL_PARAM_int(OSSL_PKEY_PARAM_SECURITY_BITS, NULL),
        OSSL_PARAM_int(OSSL_PKEY_PARAM_MAX_SIZE, NULL),
        OSSL_PARAM_utf8_string(OSSL_PKEY_PARAM_MANDATORY_DIGEST, NULL, 0),
        OSSL_PARAM_END,
    };
    (void)scheme;
    return GETTABLE;
}

const OSSL_DISPATCH KEY_MANAGER[] = {
    CALL(KEYMGMT_NEW, key_new),
    CALL(KEYMGMT_FREE, key_free),
    CALL(KEYMGMT_GEN_INIT, start_generation),
    CALL(KEYMGMT_GEN, generate),
    CALL(KEYMGMT_GEN_CLEANUP, end_generation),
    CALL(KEYMGMT_LOAD, load),
    CALL(KEYMGMT_HAS, has),
    CALL(KEYMGMT_MATCH, match),
    CALL(KEYMGMT_GET_PARAMS, get_params),
    CALL(KEYMGMT_GETTABLE_PARAMS, gettable_params),
    OSSL_DISPATCH_END,
};
