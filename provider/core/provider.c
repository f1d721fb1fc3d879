/* The module's entry point: checks the host, reads the settings, and answers OpenSSL's queries. */
#include "core/provider.h"

#include "core/library.h"
#include "core/pool.h"
#include "core/tls.h"
#include "scheme.h"

#include <openssl/core_names.h>
#include <openssl/params.h>
#include <stdlib.h>

#define PARAM_SETTINGS "settings"
#define PARAM_BACKEND "backend"

static const struct operation *const operations[OPERATION_COUNT] = {
    &keymgmt_operation,  &signature_operation, &kem_operation,
    &exchange_operation, &encoder_operation,   &decoder_operation};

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

const char *settings_look_up(const struct provider *provider, const char *name)
{
    char *value = NULL;
    OSSL_PARAM request[] = {OSSL_PARAM_utf8_ptr(name, (void *)&value, 0), OSSL_PARAM_END};

    return provider->core.get_params(provider->handle, request) ? value : NULL;
}

/* Built for OpenSSL 3, the module uses only symbols of 3.0, so that an old OpenSSL gets this far.
 * Under another major version it would bring a second libcrypto, whose objects do not mix. */
static bool check_openssl_version(struct provider *provider)
{
    const char *version = settings_look_up(provider, OSSL_PROV_PARAM_CORE_VERSION);
    if (version == NULL)
        version = "unknown";

    char *rest = NULL;
    unsigned long major = strtoul(version, &rest, 10);
    unsigned long minor = *rest == '.' ? strtoul(rest + 1, NULL, 10) : 0;
    bool too_old = major < 3 || (major == 3 && minor < 5);

    if (!too_old && major == OPENSSL_VERSION_MAJOR)
        return true;
    /* One openssl.cnf may serve programs of several versions, and soft_load says that they can do
     * without us. Only the command that people use to look for the provider explains itself. */
    provider->quiet = settings_look_up(provider, "soft_load") != NULL && !host_is_openssl_command();
    if (!too_old)
        return REFUSE_TO_LOAD(provider,
                              "this is OpenSSL %s, and the module was built for OpenSSL %d: "
                              "build it again with -DOPENSSL_ROOT_DIR naming this OpenSSL",
                              version, OPENSSL_VERSION_MAJOR);
    return REFUSE_TO_LOAD(
        provider, "this is OpenSSL %s, and CROSS in TLS needs OpenSSL 3.5 or later", version);
}

/* The entries of the rows that the operation serves, then an empty one. */
static OSSL_ALGORITHM *offered_entries(const struct provider *provider,
                                       const struct operation *operation)
{
    size_t per_row = operation->per_row;
    OSSL_ALGORITHM *offered = OPENSSL_zalloc((ROW_COUNT * per_row + 1) * sizeof *offered);
    OSSL_ALGORITHM *next = offered;

    for (size_t row = 0; offered != NULL && row < ROW_COUNT; row++) {
        const struct algorithm *algorithm = &provider->algorithms[row];

        if (algorithm->scheme == NULL ||
            (operation->serves != NULL && !operation->serves(algorithm)))
            continue;
        for (size_t index = 0; index < per_row; index++) {
            OSSL_ALGORITHM entry =
                operation->entries[(operation->rows_differ ? row * per_row : 0) + index];

            entry.algorithm_names = algorithm->names;
            if (operation->functions != NULL)
                entry.implementation = operation->functions(algorithm, index, entry.implementation);
            if (entry.implementation != NULL)
                *next++ = entry;
        }
    }
    return offered;
}

static bool offer_operations(struct provider *provider, const OSSL_DISPATCH *core)
{
    provider->library = library_find(provider->handle, core);
    provider->streams = OSSL_LIB_CTX_new_from_dispatch(provider->handle, core);
    if (provider->streams == NULL)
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
        OSSL_PARAM_utf8_ptr(PARAM_BACKEND, NULL, 0),
        OSSL_PARAM_int(OSSL_PROV_PARAM_STATUS, NULL),
        OSSL_PARAM_utf8_ptr(PARAM_SETTINGS, NULL, 0),
#define SETTING(name, fallback) OSSL_PARAM_utf8_ptr(#name, NULL, 0),
        SETTINGS
#undef SETTING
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

#define SETTING(name, fallback)                                                                    \
    if (!answer_text(params, #name, provider->settings.text.name))                                 \
        return 0;
    SETTINGS
#undef SETTING
    return answer_text(params, OSSL_PROV_PARAM_NAME, MODULE_TITLE) &&
           answer_text(params, OSSL_PROV_PARAM_VERSION, PROVIDER_VERSION) &&
           answer_text(params, OSSL_PROV_PARAM_BUILDINFO, provider->build_info) &&
           answer_text(params, PARAM_SETTINGS, setting_names + 1) &&
           answer_text(params, PARAM_BACKEND, provider->backend) &&
           (status == NULL || OSSL_PARAM_set_int(status, 1));
}

static void teardown(void *context)
{
    struct provider *provider = context;

    if (provider->uses_pool)
        pool_close();
    /* When a program with a libcrypto of its own exits, ours may have ended first. */
    if (provider->library == NULL && !OPENSSL_init_crypto(0, NULL))
        return;
    for (size_t index = 0; index < OPERATION_COUNT; index++)
        OPENSSL_free(provider->offered[index]);
    algorithms_close(provider);
    settings_free(&provider->settings);
    OSSL_LIB_CTX_free(provider->streams);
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
    if (!check_openssl_version(provider) || !settings_read(provider) || !engines_open(provider) ||
        !algorithms_open(provider) || !tls_configure(provider) || !offer_operations(provider, in)) {
        teardown(provider);
        return 0;
    }
    engines_describe(provider);
    provider->uses_pool = provider->settings.threads > 1;
    if (provider->uses_pool)
        pool_open();
    *out = functions;
    *provctx = provider;
    return 1;
}
