/* The settings that the harness writes for a scheme. This file takes core/settings.c's place. */
#include "plugin.h"

#include <dlfcn.h>
#include <openssl/objects.h>
#include <stdlib.h>

enum { MAX_PUBLIC_BYTES = 16 << 20, MAX_SECRET_BYTES = 64 << 20 };

const char setting_names[] = " "; /* none is for people to set */

static bool read_text(const struct provider *provider, const char *key, const char **text)
{
    *text = settings_look_up(provider, key);
    return *text != NULL || REFUSE_TO_LOAD(provider, "%s: the setting is missing", key);
}

static bool read_number(const struct provider *provider, const char *key, size_t least, size_t most,
                        size_t *number)
{
    const char *text = NULL;
    char *end = NULL;
    if (!read_text(provider, key, &text))
        return false;
    *number = strtoull(text, &end, 10);
    return (end != text && *end == '\0' && *number >= least && *number <= most) ||
           REFUSE_TO_LOAD(provider, "%s: the setting is out of range", key);
}

static bool read_library(const struct provider *provider, struct plugin *plugin)
{
    char fault[LIBRARY_FAULT_BYTES];
    size_t follows = 0;
    Dl_info self;
    if (!read_number(provider, "secret_key", 1, MAX_SECRET_BYTES, &plugin->secret_size) ||
        !read_number(provider, "margin", 0, plugin->signature_size, &plugin->library.margin) ||
        !read_number(provider, "margin_follows", 0, 1, &follows))
        return false;
    plugin->library.margin_follows = follows;
    /* OpenSSL loads a module privately, and a library must be able to find randombytes in it. */
    if (dladdr(setting_names, &self) != 0)
        dlopen(self.dli_fname, RTLD_NOW | RTLD_NOLOAD | RTLD_GLOBAL);
    return library_load(&plugin->library, plugin->path, fault) ||
           REFUSE_TO_LOAD(provider, "%s: %s", plugin->path, fault);
}

bool settings_read(struct provider *provider)
{
    struct plugin *plugin = provider->settings.own = OPENSSL_zalloc(sizeof *plugin);
    provider->settings.text.tls_algorithms = "all";
    if (plugin == NULL || !read_text(provider, "algorithm", &plugin->name) ||
        !read_text(provider, "oid", &plugin->oid) ||
        !read_number(provider, "code_point", 1, UINT16_MAX, &plugin->code_point) ||
        !read_number(provider, "public_key", 1, MAX_PUBLIC_BYTES, &plugin->public_size) ||
        !read_number(provider, "signature", 1, MAX_PUBLIC_BYTES, &plugin->signature_size))
        return false;
    if (!provider->core.obj_create(provider->handle, plugin->oid, plugin->name, plugin->name))
        return REFUSE_TO_LOAD(provider, "%s: OpenSSL uses this name already", plugin->name);
    plugin->path = settings_look_up(provider, "library");
    if (plugin->path != NULL)
        return read_library(provider, plugin);
    return read_number(provider, "sign_ns", 0, INT64_MAX / 2, &plugin->sign_ns) &&
           read_number(provider, "verify_ns", 0, INT64_MAX / 2, &plugin->verify_ns);
}

void settings_free(struct settings *settings)
{
    OPENSSL_free(settings->own);
}
