/* Keeps the parameters that only a scheme understands, from when they are set until it runs. */
#ifndef PROVIDER_CORE_OPTIONS_H
#define PROVIDER_CORE_OPTIONS_H

#include "core/algorithm.h"

#include <openssl/core.h>

enum { MAX_OPTIONS = 12 };

/* Empty when zeroed. */
struct options {
    OSSL_PARAM given[MAX_OPTIONS + 1];
    OSSL_PARAM settable[2 * MAX_OPTIONS + 1];
};

/* `known` is the scheme's description of the parameter. A second value replaces the first. */
bool options_set(struct options *options, const struct algorithm *algorithm,
                 const OSSL_PARAM *known, const OSSL_PARAM *param);
/* `copy` must be empty. */
bool options_copy(struct options *copy, const struct algorithm *algorithm,
                  const struct options *options);
/* These wipe the values, which may be seeds. `param` is one of those given. */
void options_drop(struct options *options, OSSL_PARAM *param);
void options_clear(struct options *options);
/* One list of the operation's parameters and the scheme's, if it has any. Without `options` to keep
 * that list in, it is the scheme's alone. */
const OSSL_PARAM *options_settable(struct options *options, const OSSL_PARAM *common,
                                   const OSSL_PARAM *own);

/* Of several with one name in a list, only the first counts, as with OSSL_PARAM_locate. */
bool param_is_repeat(const OSSL_PARAM params[], const OSSL_PARAM *param);
/* The value of a parameter whose type is known, or NO_BYTES if there is none of that name. */
struct bytes param_value(const OSSL_PARAM params[], const char *name);
/* Points at an octet string parameter's value; `out->data` is never NULL after success. */
bool bytes_from_param(const struct algorithm *algorithm, const OSSL_PARAM *param,
                      struct bytes *out);

#endif
