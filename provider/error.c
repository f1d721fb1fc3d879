#include "error.h"

#include "provider.h"

#include <stdarg.h>
#include <stdio.h>

enum { CAUSE_BYTES = 400 };

static void queue(const struct provider *provider, struct place place, int reason, ...)
{
    va_list subject_and_cause;

    va_start(subject_and_cause, reason);
    provider->core.new_error(provider->handle);
    provider->core.set_error_debug(provider->handle, place.file, place.line, place.function);
    provider->core.vset_error(provider->handle, (uint32_t)ERR_PACK(ERR_LIB_PROV, 0, reason),
                              "%s: %s", subject_and_cause);
    va_end(subject_and_cause);
}

void error_raise(const struct algorithm *algorithm, struct place place, int reason,
                 const char *format, ...)
{
    char cause[CAUSE_BYTES];
    va_list arguments;

    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    queue(algorithm->provider, place, reason, algorithm->name, cause);
}

void error_at_load(const struct provider *provider, struct place place, const char *format, ...)
{
    char cause[CAUSE_BYTES];
    va_list arguments;

    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    queue(provider, place, ERR_R_INIT_FAIL, "cross provider", cause);
    if (!provider->quiet)
        (void)fprintf(stderr, "cross provider not loaded: %s\n", cause);
}
