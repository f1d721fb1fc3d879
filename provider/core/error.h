/* Errors go on OpenSSL's queue with the reason codes that its own providers use, and with a text
 * that names the algorithm and the cause. Each macro is false, for `return FAIL(...)`. */
#ifndef PROVIDER_CORE_ERROR_H
#define PROVIDER_CORE_ERROR_H

#include "core/algorithm.h"

#include <openssl/core.h>
#include <openssl/err.h>
#include <openssl/proverr.h>

struct place {
    const char *file;
    int line;
    const char *function;
};

#define HERE ((struct place){__FILE_NAME__, __LINE__, __func__})
#define FAIL(algorithm, reason, ...) (error_raise(algorithm, HERE, reason, __VA_ARGS__), false)
#define FAIL_MEMORY(algorithm) FAIL(algorithm, ERR_R_MALLOC_FAILURE, "out of memory")
#define FAIL_OPTION(algorithm, option)                                                             \
    FAIL(algorithm, PROV_R_NOT_SUPPORTED, "the option \"%s\" is not supported", (option)->key)
#define REFUSE_TO_LOAD(provider, ...) (error_at_load(provider, HERE, __VA_ARGS__), false)

#ifndef __FILE_NAME__
#define __FILE_NAME__ __FILE__
#endif

__attribute__((format(printf, 4, 5))) void error_raise(const struct algorithm *algorithm,
                                                       struct place place, int reason,
                                                       const char *format, ...);
/* Also writes to stderr: OpenSSL drops the errors of a provider that openssl.cnf activates. */
__attribute__((format(printf, 3, 4))) void
error_at_load(const struct provider *provider, struct place place, const char *format, ...);

/* For a mistake in the set-up that does not stop the provider from loading. Goes to stderr. */
__attribute__((format(printf, 1, 2))) void error_warn(const char *format, ...);

/* Whether this process is the `openssl` command, whose stderr a person reads. */
bool host_is_openssl_command(void);
/* That command loads keys through OSSL_STORE, which replaces a decoder's error with "unsupported".
 * So there, and only there, this repeats the newest error on stderr. */
void error_show_in_openssl_command(void);

#endif
