/* Key generation, signing and verifying for one parameter set, on every implementation. */
#include <stdlib.h>

#include "bench.h"

enum { MAX_CONTESTANTS = 16, KEYGEN_REPEATS = 8 };

static cross_key *prepare(fixture *input)
{
    const cross_set *set = input->set;
    uint8_t randomness[CROSS_MAX_RANDOMNESS_BYTES];
    cross_key *key = NULL;
    unsetenv("CROSS_BACKEND");
    draw_random(input->secret_key, set->secret_key_bytes);
    draw_random(randomness, set->randomness_bytes);
    if (cross_derive_public_key(set, input->public_key, input->secret_key, set->secret_key_bytes) ||
        cross_sign(set, input->signature, bench_message, MESSAGE_BYTES, input->secret_key,
                   set->secret_key_bytes, randomness) ||
        cross_key_from_secret(&key, set, input->secret_key, set->secret_key_bytes))
        fail("cannot sign with", set->name);
    return key;
}

void bench_set(const cross_set *set, const char *portable_liboqs, double seconds)
{
    fixture *input = allocate(sizeof *input);
    input->set = set;
    cross_key *key = prepare(input);

    for (operation task = KEYGEN; task < OPERATION_COUNT; task++) {
        contestant all[MAX_CONTESTANTS];
        size_t count = 0;
        all[count++] = liboqs_contestant(input, task, NULL);
        if (portable_liboqs != NULL)
            all[count++] = liboqs_contestant(input, task, portable_liboqs);
        for (size_t i = 0; cross_backend_at(i) != NULL; i++)
            all[count++] = packed_contestant(input, task, cross_backend_at(i));
        if (task != KEYGEN)
            all[count++] = expanded_contestant(input, task, key);
        all[count++] = evp_contestant(input, task);
        all[count++] = floor_contestant(input, task);

        for (size_t i = 0; i < count; i++) {
            all[i].repeats = task == KEYGEN ? KEYGEN_REPEATS : 1;
            all[i].warm_up = true;
        }
        run_contest(set->name, operation_names[task], all, count, seconds);
        for (size_t i = 0; i < count; i++)
            free(all[i].context);
    }
    cross_key_free(key);
    free(input);
}
