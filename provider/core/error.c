#include "core/error.h"

#include "core/provider.h"

#include <errno.h>
#include <openssl/lhash.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

enum { CAUSE_BYTES = 1024 }; /* a cause may name a file */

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

/* Declares `cause`, with the text that the function's own `format` and arguments give. */
#define FORMAT_CAUSE(cause, format)                                                                \
    char cause[CAUSE_BYTES];                                                                       \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    (void)vsnprintf(cause, sizeof(cause), format, arguments);                                      \
    va_end(arguments)

void error_raise(const struct algorithm *algorithm, struct place place, int reason,
                 const char *format, ...)
{
    FORMAT_CAUSE(cause, format);
    queue(algorithm->provider, place, reason, algorithm->name, cause);
}

void error_at_load(const struct provider *provider, struct place place, const char *format, ...)
{
    FORMAT_CAUSE(cause, format);
    queue(provider, place, ERR_R_INIT_FAIL, MODULE_NAME " provider", cause);
    if (!provider->quiet)
        (void)fprintf(stderr, MODULE_NAME " provider not loaded: %s\n", cause);
}

void error_warn(const char *format, ...)
{
    FORMAT_CAUSE(cause, format);
    (void)fprintf(stderr, MODULE_NAME " provider: %s\n", cause);
}

bool host_is_openssl_command(void)
{
    return strcmp(program_invocation_short_name, "openssl") == 0;
}

void error_show_in_openssl_command(void)
{
    /* OpenSSL decodes a bad key several times over, and saying so once is enough. */
    static atomic_ulong last_shown;
    const char *text = NULL;

    if (!host_is_openssl_command() || ERR_peek_last_error_data(&text, NULL) == 0)
        return;

    unsigned long hash = OPENSSL_LH_strhash(text);
    if (atomic_exchange(&last_shown, hash) != hash)
        error_warn("%s", text);
}
