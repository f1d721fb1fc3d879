/* Loading, and what the provider offers. */
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include <openssl/prov_ssl.h>

#include "scheme.h"

#define PROPERTY "provider=plugin-scheme"
#define PUBLIC ",structure=SubjectPublicKeyInfo"
#define PRIVATE ",structure=PrivateKeyInfo"

static void list_algorithms(struct scheme *scheme)
{
    const char *names = scheme->names;
    scheme->key_managers[0] = (OSSL_ALGORITHM){names, PROPERTY, KEY_MANAGER, NULL};
    scheme->signatures[0] = (OSSL_ALGORITHM){names, PROPERTY, SIGNATURE, NULL};
    OSSL_ALGORITHM *next = scheme->encoders;
    *next++ = (OSSL_ALGORITHM){names, PROPERTY ",output=der" PUBLIC, PUBLIC_TO_DER, NULL};
    *next++ = (OSSL_ALGORITHM){names, PROPERTY ",output=pem" PUBLIC, PUBLIC_TO_PEM, NULL};
    *next++ = (OSSL_ALGORITHM){names, PROPERTY ",output=der" PRIVATE, PRIVATE_TO_DER, NULL};
    *next = (OSSL_ALGORITHM){names, PROPERTY ",output=pem" PRIVATE, PRIVATE_TO_PEM, NULL};
    next = scheme->decoders;
    *next++ = (OSSL_ALGORITHM){names, PROPERTY ",input=der" PUBLIC, PUBLIC_FROM_DER, NULL};
    *next = (OSSL_ALGORITHM){names, PROPERTY ",input=der" PRIVATE, PRIVATE_FROM_DER, NULL};
}

static const OSSL_ALGORITHM *query(void *opaque, int operation, int *no_cache)
{
    const struct scheme *scheme = opaque;
    *no_cache = 0;
    switch (operation) {
    case OSSL_OP_KEYMGMT:
        return scheme->key_managers;
    case OSSL_OP_SIGNATURE:
        return scheme->signatures;
    case OSSL_OP_ENCODER:
        return scheme->encoders;
    case OSSL_OP_DECODER:
        return scheme->decoders;
    default:
        return NULL;
    }
}

static int get_capabilities(void *opaque, const char *capability, OSSL_CALLBACK *announce,
                            void *argument)
{
    struct scheme *scheme = opaque;
    if (strcasecmp(capability, "TLS-SIGALG") != 0)
        return 1;
    unsigned security_bits = NOMINAL_SECURITY_BITS;
    int oldest = TLS1_3_VERSION;
    int any_later = 0;
    const OSSL_PARAM params[] = {
        OSSL_PARAM_construct_utf8_string(OSSL_CAPABILITY_TLS_SIGALG_IANA_NAME, scheme->name, 0),
        OSSL_PARAM_construct_utf8_string(OSSL_CAPABILITY_TLS_SIGALG_NAME, scheme->name, 0),
        OSSL_PARAM_construct_utf8_string(OSSL_CAPABILITY_TLS_SIGALG_OID, scheme->oid, 0),
        OSSL_PARAM_uint(OSSL_CAPABILITY_TLS_SIGALG_CODE_POINT, &scheme->code_point),
        OSSL_PARAM_uint(OSSL_CAPABILITY_TLS_SIGALG_SECURITY_BITS, &security_bits),
        OSSL_PARAM_int(OSSL_CAPABILITY_TLS_SIGALG_MIN_TLS, &oldest),
        OSSL_PARAM_int(OSSL_CAPABILITY_TLS_SIGALG_MAX_TLS, &any_later),
        OSSL_PARAM_END,
    };
    return announce(params, argument);
}

static bool answer(OSSL_PARAM params[], const char *name, const char *text)
{
    OSSL_PARAM *param = OSSL_PARAM_locate(params, name);
    return param == NULL || OSSL_PARAM_set_utf8_ptr(param, text);
}

static int get_params(void *scheme, OSSL_PARAM params[])
{
    (void)scheme;
    OSSL_PARAM *status = OSSL_PARAM_locate(params, OSSL_PROV_PARAM_STATUS);
    return answer(params, OSSL_PROV_PARAM_NAME, "crosstls plug-in scheme, for measuring only") &&
           answer(params, OSSL_PROV_PARAM_VERSION, PROVIDER_VERSION) &&
           answer(params, OSSL_PROV_PARAM_BUILDINFO, PROVIDER_VERSION) &&
           (status == NULL || OSSL_PARAM_set_int(status, 1));
}

static void tear_down(void *opaque)
{
    struct scheme *scheme = opaque;
    OSSL_LIB_CTX_free(scheme->context);
    OPENSSL_free(scheme->name);
    OPENSSL_free(scheme->oid);
    free(scheme->names);
    OPENSSL_free(scheme);
}

static const OSSL_DISPATCH PROVIDER[] = {
    CALL(PROVIDER_QUERY_OPERATION, query),
    CALL(PROVIDER_GET_CAPABILITIES, get_capabilities),
    CALL(PROVIDER_GET_PARAMS, get_params),
    CALL(PROVIDER_TEARDOWN, tear_down),
    OSSL_DISPATCH_END,
};

static const OSSL_DISPATCH *find(const OSSL_DISPATCH *core, int function)
{
    while (core->function_id != 0 && core->function_id != function)
        core++;
    return core;
}

/* X.509 finds a signature's algorithm through its OID. */
static bool register_oid(const struct scheme *scheme, const OSSL_DISPATCH *core)
{
    return OSSL_FUNC_core_obj_create(find(core, OSSL_FUNC_CORE_OBJ_CREATE))(
               scheme->core, scheme->oid, scheme->name, scheme->name) &&
           OSSL_FUNC_core_obj_add_sigid(find(core, OSSL_FUNC_CORE_OBJ_ADD_SIGID))(
               scheme->core, scheme->oid, "", scheme->oid);
}

__attribute__((visibility("default"))) int OSSL_provider_init(const OSSL_CORE_HANDLE *handle,
                                                              const OSSL_DISPATCH *core,
                                                              const OSSL_DISPATCH **out,
                                                              void **context)
{
    struct scheme *scheme = OPENSSL_zalloc(sizeof *scheme);
    if (scheme == NULL)
        return 0;
    scheme->core = handle;
    scheme->context = OSSL_LIB_CTX_new_from_dispatch(handle, core);
    bool ready =
        scheme->context != NULL &&
        read_settings(scheme, OSSL_FUNC_core_get_params(find(core, OSSL_FUNC_CORE_GET_PARAMS))) &&
        asprintf(&scheme->names, "%s:%s", scheme->name, scheme->oid) > 0;
    if (ready && !register_oid(scheme, core)) {
        (void)fprintf(stderr, "plug-in scheme %s: OpenSSL uses this name already\n", scheme->name);
        ready = false;
    }
    if (!ready) {
        tear_down(scheme);
        return 0;
    }
    list_algorithms(scheme);
    *out = PROVIDER;
    *context = scheme;
    return 1;
}
