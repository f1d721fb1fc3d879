/* The mode "stateful": each set against liboqs, and the cost of a signature at each index. */
#include <stdio.h>
#include <stdlib.h>

#include "contestants.h"

enum { SPAN = 4096, RUNS = 3 };

/* Every hash function, and for LMS a second level too. */
static const char *const usual_sets[] = {
    "LMS_SHA256_H10_W4", "LMS_SHA256_H10_W4_H5_W8", "XMSS-SHA2_10_256",     "XMSS-SHA2_10_512",
    "XMSS-SHAKE_10_256", "XMSS-SHAKE256_10_192",    "XMSSMT-SHA2_20/4_256",
};

/* Lowers each of `least` to what its index costs a new signer, if that is less. */
static void sign_in_order(const stateful_params *params, const uint8_t *seed, uint64_t first,
                          uint64_t *least, size_t count)
{
    stateful_signer *signer = NULL;
    uint8_t *signature = allocate(params->signature_bytes);
    if (stateful_signer_new(&signer, params, seed, params->seed_bytes, NULL) != STATEFUL_OK ||
        stateful_prepare(signer, first) != STATEFUL_OK)
        fail("cannot make a signer", params->name);
    for (size_t i = 0; i < count; i++) {
        const uint64_t start = clock_read();
        const stateful_status status =
            stateful_hazardous_sign_at(signer, first + i, signature, bench_message, MESSAGE_BYTES);
        const uint64_t cost = clock_read() - start;
        if (status != STATEFUL_OK)
            fail("cannot sign", params->name);
        if (least[i] == 0 || cost < least[i])
            least[i] = cost;
    }
    stateful_signer_free(signer);
    free(signature);
}

/* The indexes lie around the key's middle, where every level changes its tree at once. Each run
 * does the same work, so the least of them is that work without the machine's interruptions. */
static void time_each_index(const char *name)
{
    const stateful_params params = stateful_set_named(name);
    const size_t count = params.signatures < SPAN ? (size_t)params.signatures : SPAN;
    uint64_t *least = allocate(count * sizeof *least);
    uint8_t seed[STATEFUL_MAX_SEED_BYTES];
    draw_random(seed, params.seed_bytes);
    for (unsigned run = 0; run < RUNS; run++)
        sign_in_order(&params, seed, params.signatures / 2 - count / 2, least, count);

    double *samples = allocate(count * sizeof *samples);
    for (size_t i = 0; i < count; i++)
        samples[i] = (double)least[i];
    print_samples(name, "each-index", stateful_backend_name(), samples, count);
    free(samples);
    free(least);
}

void bench_stateful(char *const names[], size_t count, const options *given)
{
    const char *const *sets = count == 0 ? usual_sets : (const char *const *)names;
    if (count == 0)
        count = sizeof usual_sets / sizeof *usual_sets;
    for (size_t i = 0; i < count; i++)
        stateful_set_named(sets[i]);

    for (size_t i = 0; i < count; i++) {
        stateful_subject *subject = stateful_subject_new(sets[i]);
        for (operation task = KEYGEN; task < OPERATION_COUNT; task++) {
            field entries = {.count = 0};
            enter_stateful(&entries, subject, task);
            compete(&entries, sets[i], operation_names[task], given->seconds * SHORT_SHARE);
        }
        stateful_subject_free(subject);
        time_each_index(sets[i]);
    }
}
