/* Which libraries serve this instance, and what they borrow from it. */
#include "schemes/engines.h"

#include "core/pool.h"
#include "core/provider.h"
#include "schemes/liboqs/liboqs.h"

#include <cross.h>
#include <slhdsa.h>
#include <stateful.h>
#include <stdio.h>
#include <string.h>

extern const struct scheme slhdsa_scheme;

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
    if (slhdsa_backend_name() == NULL)
        return REFUSE_TO_LOAD(provider,
                              "SLHDSA_BACKEND names no back end that runs on this CPU; try %s",
                              slhdsa_backend_at(0));
    if (stateful_backend_name() == NULL)
        return REFUSE_TO_LOAD(provider,
                              "STATEFUL_BACKEND names no back end that runs on this CPU; try %s",
                              stateful_backend_at(0));
    provider->backend = settings->stock_engine ? liboqs_version : native_backend;
    return true;
}

void engines_describe(struct provider *provider)
{
    const struct settings *settings = &provider->settings;
    const char *sphincs = "none";
    unsigned announced = 0;

    for (size_t row = 0; row < ROW_COUNT; row++) {
        const struct algorithm *algorithm = &provider->algorithms[row];

        announced += algorithm->scheme == &slhdsa_scheme && algorithm->code_point != 0;
        if (algorithm->scheme != NULL && strstr(algorithm->name, "sphincs") != NULL)
            sphincs = settings->stock_sphincs ? liboqs_version : slhdsa_backend_name();
    }
    (void)snprintf(
        provider->build_info, sizeof provider->build_info,
        "engine=%s backend=%s others=%s threads=%u precompute=%u slhdsa=%s sphincs=%s "
        "stateful=%s slhdsa_tls=%u slhdsa_masking=%s slhdsa_verify=%s slhdsa_cache_kib=%u",
        settings->text.engine, provider->backend, liboqs_version != NULL ? liboqs_version : "none",
        settings->threads, settings->precompute, slhdsa_backend_name(), sphincs,
        stateful_backend_name(), announced, settings->text.slhdsa_masking,
        settings->text.slhdsa_verify, settings->slhdsa_cache_kib);
}

void *engine_allocate_secret(void *context, size_t length)
{
    (void)context;
    return OPENSSL_secure_malloc(length);
}

void engine_free_secret(void *context, void *memory, size_t length)
{
    (void)context;
    OPENSSL_secure_clear_free(memory, length);
}

void engine_parallel_for(void *context, size_t count, void (*task)(void *, size_t), void *argument)
{
    (void)context;
    pool_run(count, task, argument);
}
