/* A deliberate leak, linked into the engine: if LEAK is set, a table look-up by a byte of a chain,
 * which has been through the lanes. */
#include "kernels.h"

#include <stdlib.h>

const kernels *__real_stateful_lms_kernels(const cthash_backend *backend);
const xmss_kernels *__real_stateful_xmss_kernels(const cthash_backend *backend);

static const kernels *real;

static void leaky_chains(const tree *t, uint8_t *values, uint32_t q, const uint8_t *digest,
                         const uint8_t *signature)
{
    static volatile uint8_t table[256];
    real->chains(t, values, q, digest, signature);
    if (getenv("LEAK") != NULL)
        table[values[0]]++;
}

const kernels *__wrap_stateful_lms_kernels(const cthash_backend *backend)
{
    static kernels leaky;
    real = __real_stateful_lms_kernels(backend);
    leaky = (kernels){real->lanes, real->leaves, leaky_chains};
    return &leaky;
}

const xmss_kernels *__wrap_stateful_xmss_kernels(const cthash_backend *backend)
{
    static xmss_kernels leaky;
    leaky = *__real_stateful_xmss_kernels(backend);
    real = &__real_stateful_xmss_kernels(backend)->common;
    leaky.common.chains = leaky_chains;
    return &leaky;
}
