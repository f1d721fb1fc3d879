/* The settings that the harness writes for a scheme. This file takes core/settings.c's place. */
#include "plugin.h"

#include <dlfcn.h>
#include <openssl/objects.h>
#include <stdlib.h>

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

static bool read_time(const struct provider *provider, const char *key, size_t *ns)
{
    return read_number(provider, key, 0, INT64_MAX / 2, ns);
}

static bool read_sizes(const struct provider *provider, struct plugin *plugin)
{
    if (settings_look_up(provider, "ciphertext") == NULL)
        return read_number(provider, "signature", 1, MAX_PUBLIC_BYTES, &plugin->signature_size);
    return read_number(provider, "ciphertext", 1, MAX_PUBLIC_BYTES, &plugin->ciphertext_size) &&
           read_number(provider, "shared_secret", 1, MAX_SHARED_BYTES, &plugin->shared_size);
}

static bool read_library(const struct provider *provider, struct plugin *plugin)
{
    char fault[LIBRARY_FAULT_BYTES];
    size_t follows = 0;
    Dl_info self;
    if (!read_number(provider, "secret_key", 1, MAX_SECRET_BYTES, &plugin->secret_size))
        return false;
    if (plugin->signature_size != 0 &&
        (!read_number(provider, "margin", 0, plugin->signature_size, &plugin->library.margin) ||
         !read_number(provider, "margin_follows", 0, 1, &follows)))
        return false;
    plugin->library.margin_follows = follows;
    /* OpenSSL loads a module privately, and a library must be able to find randombytes in it. */
    if (dladdr(setting_names, &self) != 0)
        dlopen(self.dli_fname, RTLD_NOW | RTLD_NOLOAD | RTLD_GLOBAL);
    if (!library_load(&plugin->library, plugin->path, fault))
        return REFUSE_TO_LOAD(provider, "%s: %s", plugin->path, fault);
    return plugin->library.is_kem == (plugin->ciphertext_size != 0) ||
           REFUSE_TO_LOAD(provider, "%s: it has changed since it was examined", plugin->path);
}

bool settings_read(struct provider *provider)
{
    struct plugin *plugin = provider->settings.own = OPENSSL_zalloc(sizeof *plugin);
    provider->settings.text.tls_algorithms = "?all"; /* which a KEM has none of */
    if (plugin == NULL || !read_text(provider, "algorithm", &plugin->name) ||
        !read_text(provider, "oid", &plugin->oid) ||
        !read_number(provider, "code_point", 1, UINT16_MAX, &plugin->code_point) ||
        !read_number(provider, "public_key", 1, MAX_PUBLIC_BYTES, &plugin->public_size) ||
        !read_sizes(provider, plugin))
        return false;
    if (!provider->core.obj_create(provider->handle, plugin->oid, plugin->name, plugin->name))
        return REFUSE_TO_LOAD(provider, "%s: OpenSSL uses this name already", plugin->name);
    plugin->path = settings_look_up(provider, "library");
    if (plugin->path != NULL)
        return read_library(provider, plugin);
    if (plugin->ciphertext_size != 0)
        return read_time(provider, "keygen_ns", &plugin->keygen_ns) &&
               read_time(provider, "encapsulate_ns", &plugin->encapsulate_ns) &&
               read_time(provider, "decapsulate_ns", &plugin->decapsulate_ns);
    return read_time(provider, "sign_ns", &plugin->sign_ns) &&
           read_time(provider, "verify_ns", &plugin->verify_ns);
}

void settings_free(struct settings *settings)
{
    OPENSSL_free(settings->own);
}
