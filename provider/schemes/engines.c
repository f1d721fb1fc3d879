/* Which libraries serve this instance, for `openssl list -providers -verbose` and the harness. */
#include "core/provider.h"
#include "schemes/liboqs.h"

#include <cross.h>
#include <stdio.h>

bool engines_open(struct provider *provider)
{
    const struct settings *settings = &provider->settings;
    const char *native_backend = cross_backend_name();

    if (settings->stock_engine && liboqs_version == NULL)
        return REFUSE_TO_LOAD(provider, "engine = liboqs: this module was built without liboqs");
    /* Both engines check CROSS keys with libcross. */
    if (native_backend == NULL)
        return REFUSE_TO_LOAD(provider,
                              "CROSS_BACKEND names no back end that runs on this CPU; try %s",
                              cross_backend_at(0));
    provider->backend = settings->stock_engine ? liboqs_version : native_backend;
    (void)snprintf(provider->build_info, sizeof provider->build_info,
                   "engine=%s backend=%s others=%s threads=%u precompute=%u", settings->text.engine,
                   provider->backend, liboqs_version != NULL ? liboqs_version : "none",
                   settings->threads, settings->precompute);
    return true;
}
