/* What only LMS and XMSS have: a number of indexes, and a cost at each. */
#include "stateful.h"

#include "bench.h"

enum { SPAN = 4096, RUNS = 3 };

static bool parse(stateful_params *params, const engine_set *set)
{
    for (int scheme = STATEFUL_HSS; scheme <= STATEFUL_XMSSMT; scheme++) {
        if (stateful_params_parse(params, (stateful_scheme)scheme, set->name) == STATEFUL_OK)
            return true;
    }
    return false;
}

uint64_t stateful_indexes(const engine_set *set)
{
    stateful_params params;
    return parse(&params, set) ? params.signatures : UINT64_MAX;
}

/* The indexes lie around the key's middle, where every level changes its tree at once. Each run
 * does the same work, so the least of them is that work without the machine's interruptions. */
void time_each_index(const material *on)
{
    static double least[SPAN];
    static uint8_t signature[STATEFUL_MAX_SIGNATURE_BYTES];
    const size_t count = (size_t)MIN(on->indexes, (uint64_t)SPAN);
    const uint64_t first = on->indexes / 2 - count / 2;
    for (unsigned run = 0; run < RUNS; run++) {
        stateful_params params;
        stateful_signer *signer = NULL;
        if (!parse(&params, &on->set) ||
            stateful_signer_new(&signer, &params, on->seed, params.seed_bytes, NULL) ||
            stateful_prepare(signer, first))
            fail("cannot make a signer", on->set.name);
        for (size_t i = 0; i < count; i++) {
            const uint64_t start = clock_read();
            if (stateful_hazardous_sign_at(signer, first + i, signature, bench_message,
                                           MESSAGE_BYTES))
                fail("cannot sign", on->set.name);
            const double cost = (double)(clock_read() - start);
            least[i] = run == 0 ? cost : MIN(least[i], cost);
        }
        stateful_signer_free(signer);
    }
    print_samples(on->set.name, "each-index", stateful_backend_name(), least, count);
}
