/* The module's entry point: checks the host, reads the settings, and answers OpenSSL's queries. */
#include "provider.h"

#include "engine.h"
#include "error.h"
#include "tls.h"

#include <openssl/core_names.h>
#include <openssl/params.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#define PARAM_ENGINE "engine"
#define PARAM_BACKEND "backend"

static const struct operation *const operations[OPERATION_COUNT] = {
    &keymgmt_operation, &signature_operation, &encoder_operation, &decoder_operation};

static void bind_core(struct provider *provider, const OSSL_DISPATCH *function)
{
    for (; function->function_id != 0; function++) {
        switch (function->function_id) {
        case OSSL_FUNC_CORE_GET_PARAMS:
            provider->core.get_params = OSSL_FUNC_core_get_params(function);
            break;
        case OSSL_FUNC_CORE_NEW_ERROR:
            provider->core.new_error = OSSL_FUNC_core_new_error(function);
            break;
        case OSSL_FUNC_CORE_SET_ERROR_DEBUG:
            provider->core.set_error_debug = OSSL_FUNC_core_set_error_debug(function);
            break;
        case OSSL_FUNC_CORE_VSET_ERROR:
            provider->core.vset_error = OSSL_FUNC_core_vset_error(function);
            break;
        case OSSL_FUNC_CORE_OBJ_CREATE:
            provider->core.obj_create = OSSL_FUNC_core_obj_create(function);
            break;
        case OSSL_FUNC_CORE_OBJ_ADD_SIGID:
            provider->core.obj_add_sigid = OSSL_FUNC_core_obj_add_sigid(function);
            break;
        default:
            break;
        }
    }
}

/* A value from the core or from the provider's section of openssl.cnf. */
static const char *setting(const struct provider *provider, const char *name, const char *fallback)
{
    char *value = NULL;
    OSSL_PARAM request[] = {OSSL_PARAM_utf8_ptr(name, (void *)&value, 0), OSSL_PARAM_END};

    return provider->core.get_params(provider->handle, request) && value != NULL ? value : fallback;
}

/* The module uses only symbols of libcrypto 3.0, so that an old OpenSSL gets this far. */
static bool check_openssl_version(struct provider *provider)
{
    const char *version = setting(provider, OSSL_PROV_PARAM_CORE_VERSION, "unknown");
    char *rest = NULL;
    unsigned long major = strtoul(version, &rest, 10);
    unsigned long minor = *rest == '.' ? strtoul(rest + 1, NULL, 10) : 0;

    if (major > 3 || (major == 3 && minor >= 5))
        return true;
    /* One openssl.cnf may serve programs of several versions, and soft_load says that they can do
     * without us. Only the command that people use to look for the provider explains itself. */
    provider->quiet = setting(provider, "soft_load", NULL) != NULL && !host_is_openssl_command();
    return REFUSE_TO_LOAD(
        provider, "this is OpenSSL %s, and CROSS in TLS needs OpenSSL 3.5 or later", version);
}

static bool choose_engine(struct provider *provider)
{
    const char *name = setting(provider, PARAM_ENGINE, native_engine.name);
    const struct engine *liboqs = LIBOQS_ENGINE;

    if (strcasecmp(name, native_engine.name) == 0)
        provider->cross_engine = &native_engine;
    else if (strcasecmp(name, "liboqs") != 0)
        return REFUSE_TO_LOAD(provider, "engine = %s: choose native or liboqs", name);
    else if (liboqs == NULL)
        return REFUSE_TO_LOAD(provider, "engine = liboqs: this module was built without liboqs");
    else
        provider->cross_engine = liboqs;

    /* Both engines check CROSS keys with libcross. */
    if (native_engine.backend() == NULL)
        return REFUSE_TO_LOAD(provider,
                              "CROSS_BACKEND names no back end that runs on this CPU; try %s",
                              cross_backend_at(0));
    provider->backend = provider->cross_engine->backend();
    (void)snprintf(provider->build_info, sizeof provider->build_info,
                   "engine=%s backend=%s others=%s", provider->cross_engine->name,
                   provider->backend, liboqs != NULL ? liboqs->backend() : "none");
    return true;
}

/* The entries of the rows that have an engine, then an empty one. */
static OSSL_ALGORITHM *offered_entries(const struct provider *provider,
                                       const struct operation *operation)
{
    size_t per_row = operation->per_row;
    OSSL_ALGORITHM *offered = OPENSSL_zalloc((ROW_COUNT * per_row + 1) * sizeof *offered);
    size_t count = 0;

    for (size_t index = 0; offered != NULL && index < ROW_COUNT * per_row; index++)
        if (provider->algorithms[index / per_row].engine != NULL)
            offered[count++] = operation->entries[index];
    return offered;
}

static bool offer_operations(struct provider *provider, const OSSL_DISPATCH *core)
{
    provider->library = OSSL_LIB_CTX_new_child(provider->handle, core);
    if (provider->library == NULL)
        return REFUSE_TO_LOAD(provider, "cannot make a library context");
    for (size_t index = 0; index < OPERATION_COUNT; index++) {
        provider->offered[index] = offered_entries(provider, operations[index]);
        if (provider->offered[index] == NULL)
            return REFUSE_TO_LOAD(provider, "out of memory");
    }
    return true;
}

static const OSSL_ALGORITHM *query_operation(void *context, int id, int *no_cache)
{
    const struct provider *provider = context;

    /* One provider that says otherwise slows every fetch in the process, whatever the algorithm. */
    *no_cache = 0;
    for (size_t index = 0; index < OPERATION_COUNT; index++)
        if (operations[index]->id == id)
            return provider->offered[index];
    return NULL;
}

static const OSSL_PARAM *gettable_params(void *context)
{
    static const OSSL_PARAM gettable[] = {
        OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_NAME, NULL, 0),
        OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_VERSION, NULL, 0),
        OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_BUILDINFO, NULL, 0),
        OSSL_PARAM_utf8_ptr(PARAM_ENGINE, NULL, 0),
        OSSL_PARAM_utf8_ptr(PARAM_BACKEND, NULL, 0),
        OSSL_PARAM_int(OSSL_PROV_PARAM_STATUS, NULL),
        OSSL_PARAM_END,
    };

    (void)context;
    return gettable;
}

static bool answer_text(OSSL_PARAM params[], const char *name, const char *text)
{
    OSSL_PARAM *param = OSSL_PARAM_locate(params, name);

    return param == NULL || OSSL_PARAM_set_utf8_ptr(param, text);
}

static int get_params(void *context, OSSL_PARAM params[])
{
    const struct provider *provider = context;
    OSSL_PARAM *status = OSSL_PARAM_locate(params, OSSL_PROV_PARAM_STATUS);

    return answer_text(params, OSSL_PROV_PARAM_NAME, "crosstls CROSS Provider") &&
           answer_text(params, OSSL_PROV_PARAM_VERSION, PROVIDER_VERSION) &&
           answer_text(params, OSSL_PROV_PARAM_BUILDINFO, provider->build_info) &&
           answer_text(params, PARAM_ENGINE, provider->cross_engine->name) &&
           answer_text(params, PARAM_BACKEND, provider->backend) &&
           (status == NULL || OSSL_PARAM_set_int(status, 1));
}

static void teardown(void *context)
{
    struct provider *provider = context;

    for (size_t index = 0; index < OPERATION_COUNT; index++)
        OPENSSL_free(provider->offered[index]);
    algorithms_close(provider);
    OSSL_LIB_CTX_free(provider->library);
    OPENSSL_free(provider);
}

__attribute__((visibility("default"))) int OSSL_provider_init(const OSSL_CORE_HANDLE *handle,
                                                              const OSSL_DISPATCH *in,
                                                              const OSSL_DISPATCH **out,
                                                              void **provctx)
{
    static const OSSL_DISPATCH functions[] = {
        FUNCTION(PROVIDER_TEARDOWN, teardown),
        FUNCTION(PROVIDER_GETTABLE_PARAMS, gettable_params),
        FUNCTION(PROVIDER_GET_PARAMS, get_params),
        FUNCTION(PROVIDER_QUERY_OPERATION, query_operation),
        FUNCTION(PROVIDER_GET_CAPABILITIES, tls_capabilities),
        OSSL_DISPATCH_END,
    };
    struct provider *provider = OPENSSL_zalloc(sizeof *provider);

    if (provider == NULL)
        return 0;
    provider->handle = handle;
    bind_core(provider, in);
    if (!check_openssl_version(provider) || !choose_engine(provider) ||
        !algorithms_open(provider) ||
        !tls_configure(provider, setting(provider, TLS_ALGORITHMS_SETTING, "*")) ||
        !offer_operations(provider, in)) {
        teardown(provider);
        return 0;
    }
    *out = functions;
    *provctx = provider;
    return 1;
}
