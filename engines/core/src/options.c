#include "engine/options.h"

#include <stdlib.h>

#include "hash/secrets.h"
#include "hash/system.h"

engine_status engine_settle(engine_options *options, engine_choice *choice,
                            const engine_backend **backend)
{
    uintptr_t unknown = 0;
    for (size_t i = 0; i < sizeof options->reserved / sizeof *options->reserved; i++)
        unknown |= options->reserved[i];
    if (unknown != 0 || (options->secret_alloc == NULL) != (options->secret_free == NULL) ||
        (options->threads > 1 && options->parallel_for == NULL))
        return ENGINE_ERROR_ARGUMENT;
    *backend = options->backend != NULL && options->backend[0] != '\0'
                   ? engine_backend_named(choice->work, options->backend)
                   : engine_backend_chosen(choice);
    options->backend = backend_name(*backend);
    return *backend != NULL ? ENGINE_OK : ENGINE_ERROR_BACKEND;
}

engine_status engine_draw(const engine_options *options, uint8_t *bytes, size_t length)
{
    const bool drawn = options->random != NULL ? options->random(options->context, bytes, length)
                                               : cthash_random(bytes, length);
    return drawn ? ENGINE_OK : ENGINE_ERROR_RANDOMNESS;
}

void *engine_secret_alloc(const engine_options *options, size_t length)
{
    return options->secret_alloc != NULL ? options->secret_alloc(options->context, length)
                                         : malloc(length);
}

void engine_secret_free(const engine_options *options, void *memory, size_t length)
{
    cthash_wipe(memory, length);
    if (options->secret_free == NULL)
        free(memory);
    else if (memory != NULL)
        options->secret_free(options->context, memory, length);
}
