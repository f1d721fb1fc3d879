/* The module's entry point: checks the host, reads the settings, and answers OpenSSL's queries. */
#include "core/provider.h"

#include "core/pool.h"
#include "scheme.h"

#include <dlfcn.h>
#include <openssl/core_names.h>
#include <openssl/params.h>
#include <stdlib.h>

#define PARAM_SETTINGS "settings"
#define PARAM_BACKEND "backend"

static const struct {
    int id;
    operation_entries *entries;
} operations[OPERATION_COUNT] = {
    {OSSL_OP_KEYMGMT, keymgmt_entries}, {OSSL_OP_SIGNATURE, signature_entries},
    {OSSL_OP_KEM, kem_entries},         {OSSL_OP_KEYEXCH, exchange_entries},
    {OSSL_OP_ENCODER, encoder_entries}, {OSSL_OP_DECODER, decoder_entries},
};

const OSSL_DISPATCH *dispatch_find(const OSSL_DISPATCH *table, int id)
{
    static const OSSL_DISPATCH none = OSSL_DISPATCH_END;

    for (; table != NULL && table->function_id != 0; table++)
        if (table->function_id == id)
            return table;
    return &none;
}

#define CORE_FUNCTION(core, id, name)                                                              \
    OSSL_FUNC_core_##name(dispatch_find(core, OSSL_FUNC_CORE_##id))

static void bind_core(struct provider *provider, const OSSL_DISPATCH *core)
{
    provider->core.get_params = CORE_FUNCTION(core, GET_PARAMS, get_params);
    provider->core.new_error = CORE_FUNCTION(core, NEW_ERROR, new_error);
    provider->core.set_error_debug = CORE_FUNCTION(core, SET_ERROR_DEBUG, set_error_debug);
    provider->core.vset_error = CORE_FUNCTION(core, VSET_ERROR, vset_error);
    provider->core.obj_create = CORE_FUNCTION(core, OBJ_CREATE, obj_create);
    provider->core.obj_add_sigid = CORE_FUNCTION(core, OBJ_ADD_SIGID, obj_add_sigid);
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

/* Both addresses are of data. That of a function might be a stub in the program. */
static bool shares_our_libcrypto(const OSSL_DISPATCH *core)
{
    Dl_info theirs;
    Dl_info ours;

    return dladdr(core, &theirs) != 0 && dladdr(OpenSSL_version(OPENSSL_VERSION), &ours) != 0 &&
           theirs.dli_fbase == ours.dli_fbase;
}

/* OpenSSL's own algorithms use the application's library context, and so do we. A child context
 * would have random generators of its own. They would ignore [random], and a thread that used one
 * would crash when it ended after the context: OPENSSL_thread_stop_ex does not reach a child. */
static bool find_contexts(struct provider *provider, const OSSL_DISPATCH *core)
{
    OSSL_FUNC_core_get_libctx_fn *get_library = CORE_FUNCTION(core, GET_LIBCTX, get_libctx);

    /* A program with a libcrypto of its own inside has contexts that mean nothing to ours. The
     * default context of ours reads the same openssl.cnf, and lasts as long as the process. */
    if (get_library != NULL && shares_our_libcrypto(core))
        provider->library = (OSSL_LIB_CTX *)get_library(provider->handle);
    provider->streams = OSSL_LIB_CTX_new_from_dispatch(provider->handle, core);
    return provider->streams != NULL || REFUSE_TO_LOAD(provider, "cannot make a library context");
}

static bool offer_operations(struct provider *provider)
{
    for (size_t index = 0; index < OPERATION_COUNT; index++) {
        OSSL_ALGORITHM *next = OPENSSL_malloc((ROW_COUNT * MAX_ENTRIES_PER_ROW + 1) * sizeof *next);

        if (next == NULL)
            return REFUSE_TO_LOAD(provider, "out of memory");
        provider->offered[index] = next;
        for (size_t row = 0; row < ROW_COUNT; row++)
            if (provider->algorithms[row].scheme != NULL)
                next = operations[index].entries(&provider->algorithms[row], next);
        *next = (OSSL_ALGORITHM){0};
    }
    return true;
}

static const OSSL_ALGORITHM *query_operation(void *context, int id, int *no_cache)
{
    const struct provider *provider = context;

    /* One provider that says otherwise slows every fetch in the process, whatever the algorithm. */
    *no_cache = 0;
    for (size_t index = 0; index < OPERATION_COUNT; index++)
        if (operations[index].id == id)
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
        !algorithms_open(provider) || !tls_configure(provider) || !find_contexts(provider, in) ||
        !offer_operations(provider)) {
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
