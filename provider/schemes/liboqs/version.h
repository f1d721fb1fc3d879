/* liboqs keeps a scheme's name when the scheme changes, and sometimes its sizes too. An OID or a
 * code point means one version. So sizes are checked when the provider loads, which is free, and a
 * known answer before an algorithm's first use in a process. */
#ifndef PROVIDER_SCHEMES_LIBOQS_VERSION_H
#define PROVIDER_SCHEMES_LIBOQS_VERSION_H

#include "core/algorithm.h"

/* Whether liboqs's algorithm, having these sizes, may be the version that `name` meant in 0.13.
 * `output` is a signature at its longest, or a ciphertext. */
bool liboqs_version_fits(const char *name, size_t public_key, size_t secret_key, size_t output);

/* Each kind of call once, with fixed random bytes. It runs as a `struct liboqs_call`'s work. */
struct liboqs_trial {
    const struct algorithm *algorithm;
    uint8_t *room; /* for both keys, an output and 2 * LIBOQS_MAX_SECRET_BYTES, in this order */
    size_t answer_bytes; /* set by the trial: how much of `room` is the answer */
};

enum { LIBOQS_MAX_SECRET_BYTES = 32 };

/* Raises an error unless `trial` gives the known answer. It runs once, and alone, which SNOVA
 * needs: that fills static tables on first use, without a lock. `stack_bytes` is how deep its calls
 * go. */
bool liboqs_version_prove(const struct algorithm *algorithm, bool (*trial)(void *),
                          size_t *stack_bytes);

#endif
