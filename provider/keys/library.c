#include "keys/library.h"

#include "keys/files.h"
#include "keys/report.h"

#include <openssl/err.h>
#include <openssl/provider.h>
#include <stdlib.h>

static OSSL_PROVIDER *standard;
static OSSL_PROVIDER *ours;

/* Relative to the program, so that a build tree and a prefix that was moved both work. */
static char *find_modules(void)
{
    static const char *const places[] = {MODULES_IN_BUILD, MODULES_WHEN_INSTALLED};
    char *program = realpath("/proc/self/exe", NULL);
    char *found = NULL;

    for (size_t index = 0; program && !found && index < sizeof places / sizeof *places; index++) {
        char *folder = path_folder(program);
        char *module = text_of("%s/%s/cross.so", folder, places[index]);

        found = file_exists(module) ? path_folder(module) : NULL;
        free(module);
        free(folder);
    }
    free(program);
    return found;
}

bool library_open(void)
{
    /* A configuration that is in error may be the one that says where the logs are. */
    if (!OPENSSL_init_crypto(OPENSSL_INIT_LOAD_CONFIG, NULL))
        return FAIL("OpenSSL's configuration is in error: %s", library_cause());
    standard = OSSL_PROVIDER_load(NULL, "default");
    if (OSSL_PROVIDER_available(NULL, "cross"))
        return true;

    char *modules = find_modules();
    ERR_clear_error();
    if (modules == NULL || OSSL_PROVIDER_set_default_search_path(NULL, modules))
        ours = OSSL_PROVIDER_load(NULL, "cross");
    if (ours == NULL && modules == NULL)
        say("cannot find the provider, cross.so; name its folder in OPENSSL_MODULES");
    else if (ours == NULL)
        say("cannot load %s/cross.so: %s", modules, library_cause());
    free(modules);
    return ours != NULL;
}

void library_close(void)
{
    if (ours != NULL)
        (void)OSSL_PROVIDER_unload(ours);
    if (standard != NULL)
        (void)OSSL_PROVIDER_unload(standard);
}
