#include "core/settings.h"

#include "core/error.h"
#include "core/provider.h"

#include <openssl/params.h>
#include <string.h>
#include <strings.h>

#define SETTING(name, fallback) " " #name
const char setting_names[] = SETTINGS;
#undef SETTING

const char *settings_look_up(const struct provider *provider, const char *name)
{
    char *value = NULL;
    OSSL_PARAM request[] = {OSSL_PARAM_utf8_ptr(name, (void *)&value, 0), OSSL_PARAM_END};

    return provider->core.get_params(provider->handle, request) ? value : NULL;
}

static bool copy_text(const struct provider *provider, const char *name, const char *fallback,
                      char **text)
{
    const char *value = settings_look_up(provider, name);

    *text = OPENSSL_strdup(value != NULL ? value : fallback);
    return *text != NULL || REFUSE_TO_LOAD(provider, "out of memory");
}

static bool read_engine(struct provider *provider)
{
    struct settings *settings = &provider->settings;
    char *text = settings->text.engine;

    settings->stock_engine = strcasecmp(text, "liboqs") == 0;

    const char *name = settings->stock_engine ? "liboqs" : "native";
    if (strcasecmp(text, name) != 0)
        return REFUSE_TO_LOAD(provider, "engine = %s: choose native or liboqs", text);
    memcpy(text, name, strlen(name) + 1); /* in lower case */
    return true;
}

bool settings_read(struct provider *provider)
{
#define SETTING(name, fallback)                                                                    \
    if (!copy_text(provider, #name, fallback, &provider->settings.text.name))                      \
        return false;
    SETTINGS
#undef SETTING
    return read_engine(provider);
}

void settings_free(struct settings *settings)
{
#define SETTING(name, fallback) OPENSSL_free(settings->text.name);
    SETTINGS
#undef SETTING
}
