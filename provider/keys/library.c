#include "keys/library.h"

#include "keys/files.h"
#include "keys/report.h"

#include <libgen.h>
#include <limits.h>
#include <openssl/conf.h>
#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/params.h>
#include <openssl/provider.h>
#include <stdlib.h>
#include <string.h>

static OSSL_PROVIDER *standard;
static OSSL_PROVIDER *ours;

/* Relative to the program, so that a build tree and a prefix that was moved both work. */
static char *find_modules(void)
{
    static const char *const places[] = {MODULES_IN_BUILD, MODULES_WHEN_INSTALLED};
    char program[PATH_MAX];
    const char *folder = realpath("/proc/self/exe", program) != NULL ? dirname(program) : NULL;

    for (size_t index = 0; folder != NULL && index < sizeof places / sizeof *places; index++) {
        char *module = text_of("%s/%s/cross.so", folder, places[index]);

        if (file_exists(module))
            return dirname(module); /* which only cuts the text short */
        free(module);
    }
    return NULL;
}

static bool load_ours(void)
{
    char *modules = OSSL_PROVIDER_available(NULL, "cross") ? NULL : find_modules();

    if (modules == NULL || OSSL_PROVIDER_set_default_search_path(NULL, modules))
        ours = OSSL_PROVIDER_load(NULL, "cross");
    if (ours == NULL)
        say("cannot load the provider, cross.so, from %s: %s",
            modules != NULL ? modules : "the folder that OPENSSL_MODULES names", library_cause());
    free(modules);
    return ours != NULL;
}

/* Another version might ignore the request to write a new key, and make only its state. */
static bool versions_match(void)
{
    char *version = "unknown";
    OSSL_PARAM params[] = {OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_VERSION, (void *)&version, 0),
                           OSSL_PARAM_END};

    return (OSSL_PROVIDER_get_params(ours, params) && strcmp(version, VERSION) == 0) ||
           FAIL("this is version " VERSION ", and the provider that OpenSSL loads is version %s. "
                "Install both together, or correct OPENSSL_CONF and OPENSSL_MODULES",
                version);
}

static bool names_a_place_for_logs(const char *path)
{
    static const char *const steps[] = {"openssl_conf", "providers", "cross", "stateful_logs"};
    CONF *file = must(NCONF_new(NULL));
    const char *found = NCONF_load(file, path, NULL) > 0 ? "default" : NULL;

    for (size_t index = 0; found != NULL && index < sizeof steps / sizeof *steps; index++)
        found = NCONF_get_string(file, found, steps[index]);
    NCONF_free(file);
    return found != NULL;
}

/* OpenSSL would pass over an error, and with it the setting that says where the logs are. */
static bool configure(void)
{
    char *file = CONF_get1_default_config_file();
    /* Freeing OpenSSL's tables at exit would take a fifth of a signature's time. */
    bool ok =
        (OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG | OPENSSL_INIT_NO_ATEXIT, NULL) &&
         CONF_modules_load_file(
             NULL, NULL, CONF_MFLAGS_DEFAULT_SECTION | CONF_MFLAGS_IGNORE_MISSING_FILE) > 0) ||
        FAIL("OpenSSL's configuration %s is in error: %s", file, library_cause());

    if (ok && !OSSL_PROVIDER_available(NULL, "cross") && names_a_place_for_logs(file))
        ok = FAIL("%s says where the logs are, but the provider does not load from it", file);
    OPENSSL_free(file);
    ERR_clear_error();
    return ok;
}

bool library_open(void)
{
    if (!configure())
        return false;
    standard = OSSL_PROVIDER_load(NULL, "default");
    return load_ours() && versions_match();
}

void library_close(void)
{
    if (ours != NULL)
        (void)OSSL_PROVIDER_unload(ours);
    if (standard != NULL)
        (void)OSSL_PROVIDER_unload(standard);
}

bool is_ml_dsa(const char *type)
{
    return type != NULL && strncmp(type, "ML-DSA-", strlen("ML-DSA-")) == 0;
}
