/* What every engine does with a key's options. A freestanding build has none of it. */
#ifndef ENGINE_OPTIONS_H
#define ENGINE_OPTIONS_H

#include "crosstls/engine.h"
#include "engine/backend.h"

/* The one check of the options. It finds the back end, whose name then replaces the caller's. */
engine_status engine_settle(engine_options *options, engine_choice *choice,
                            const engine_backend **backend);

/* Up to ENGINE_MAX_RANDOM_BYTES. */
engine_status engine_draw(const engine_options *options, uint8_t *bytes, size_t length);

void *engine_secret_alloc(const engine_options *options, size_t length);
/* Wipes it first. NULL is allowed. */
void engine_secret_free(const engine_options *options, void *memory, size_t length);

/* The fields that each engine's own record of options has too. */
#define COMMON_OPTIONS(given)                                                                      \
    .backend = (given)->backend, .secret_alloc = (given)->secret_alloc,                            \
    .secret_free = (given)->secret_free, .threads = (given)->threads,                              \
    .parallel_for = (given)->parallel_for, .context = (given)->context

#endif
