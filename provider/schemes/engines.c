/* Which libraries serve this instance. */
#include "core/provider.h"
#include "schemes/liboqs/liboqs.h"
#include "schemes/native.h"
#include "schemes/standard/standard.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CROSS, SLHDSA, STATEFUL, BIKE, LATTICE, ENGINES };

static const struct {
    const char *name;
    const char *variable;
    const char *any_set;
    const struct scheme *stock; /* takes its rows of `native_scheme` under `engine = liboqs` */
} engines[ENGINES] = {
    [CROSS] = {"cross", "CROSS_BACKEND", "CROSSrsdp128fast", NULL},
    [SLHDSA] = {"slhdsa", "SLHDSA_BACKEND", "SLH-DSA-SHA2-128f", NULL},
    [STATEFUL] = {"stateful", "STATEFUL_BACKEND", "XMSS-SHA2_10_256", NULL},
    [BIKE] = {"bike", "BIKE_BACKEND", "BIKE-L1", &liboqs_kem_scheme},
    [LATTICE] = {"lattice", "LATTICE_BACKEND", "ML-DSA-44", NULL},
};

const struct scheme *engines_stock_scheme(const struct provider *provider, const char *name)
{
    engine_set set;

    if (provider->settings.stock_engine && engine_set_named(&set, name, NULL) == ENGINE_OK)
        for (size_t engine = 0; engine < ENGINES; engine++)
            if (strcmp(engines[engine].name, set.engine) == 0)
                return engines[engine].stock;
    return NULL;
}

/* The one in use, or else the fastest. NULL if there is none. */
static const char *backend_of(size_t engine, bool in_use)
{
    engine_set set;

    if (engine_set_named(&set, engines[engine].any_set, NULL) != ENGINE_OK)
        return NULL;
    return in_use ? engine_backend_name(&set) : engine_backend_at(&set, 0);
}

bool engines_open(struct provider *provider)
{
    const struct settings *settings = &provider->settings;

    if (settings->stock_engine && liboqs_version == NULL)
        return REFUSE_TO_LOAD(provider, "engine = liboqs: this module was built without liboqs");
    if (!standard_configure(provider))
        return false;
    /* Under `engine = liboqs` too, which checks CROSS keys with libcross. */
    for (size_t engine = 0; engine < (standard_is_on(provider, "ML-") ? ENGINES : LATTICE);
         engine++) {
        const char *own = engines[engine].variable;

        if (backend_of(engine, true) == NULL)
            return REFUSE_TO_LOAD(provider, "%s names no back end that runs on this CPU; try %s",
                                  secure_getenv(own) != NULL ? own : "CROSSTLS_BACKEND",
                                  backend_of(engine, false));
    }
    provider->backend = settings->stock_engine ? liboqs_version : backend_of(CROSS, true);
    return true;
}

void engines_describe(struct provider *provider)
{
    const struct settings *settings = &provider->settings;
    const char *slhdsa = backend_of(SLHDSA, true);
    const char *sphincs = "none";
    unsigned announced = 0;

    for (size_t row = 0; row < ROW_COUNT; row++) {
        const struct algorithm *algorithm = &provider->algorithms[row];

        announced += strstr(algorithm->name, "SLH-DSA-") != NULL && algorithm->scheme != NULL &&
                     algorithm->code_point != 0;
        if (algorithm->scheme != NULL && strstr(algorithm->name, "sphincs") != NULL)
            sphincs = settings->stock_sphincs ? liboqs_version : slhdsa;
    }
    (void)snprintf(
        provider->build_info, sizeof provider->build_info,
        "engine=%s backend=%s others=%s threads=%u precompute=%u slhdsa=%s sphincs=%s "
        "stateful=%s slhdsa_tls=%u slhdsa_masking=%s slhdsa_verify=%s slhdsa_cache_kib=%u "
        "bike=%s accelerate=%s lattice=%s",
        settings->text.engine, provider->backend, liboqs_version != NULL ? liboqs_version : "none",
        settings->threads, settings->precompute, slhdsa, sphincs, backend_of(STATEFUL, true),
        announced, settings->text.slhdsa_masking, settings->text.slhdsa_verify,
        settings->slhdsa_cache_kib,
        settings->stock_engine ? liboqs_version : backend_of(BIKE, true), settings->text.accelerate,
        standard_is_on(provider, "ML-") ? backend_of(LATTICE, true) : "none");
}
