/* Key generation, signing and verifying for each parameter set, on every implementation.
 *
 * The calls on packed keys bear their back end's name. Every other path is called PATH on the
 * default back end, and PATH@BACKEND on the rest. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "contestants.h"

enum { MAX_BACKENDS = 8, KEYGEN_REPEATS = 8 };

/* The providers that run on one back end. Those that were not asked for are NULL. */
typedef struct backend {
    const char *name;
    OSSL_LIB_CTX *plain, *threaded, *against;
} backend;

/* Unless it says otherwise, a contestant first refills the caches that the others emptied. */
static void enter_warm(field *entries, contestant who, const char *path, const char *on)
{
    const bool bare = on == NULL || strcmp(on, path) == 0 || strcmp(on, cross_backend_at(0)) == 0;
    who.backend = on;
    if (who.before == NULL)
        who.before = who.run;
    enter(entries, who, path, bare ? NULL : on);
}

static void enter_paths(field *entries, fixture *input, operation task, const backend *on,
                        tally needed)
{
    select_backend(on->name);
    enter_warm(entries, packed_contestant(input, task), on->name, on->name);
    enter_warm(entries, floor_contestant(needed), "floor", on->name);
    if (on->plain == NULL)
        return;
    enter_warm(entries, evp_contestant(input, task, on->plain), "evp", on->name);
    if (on->against != NULL)
        enter_warm(entries, evp_contestant(input, task, on->against), "against", on->name);
    if (task == KEYGEN)
        return;
    enter_warm(entries, expanded_contestant(input, task), "expanded", on->name);
    enter_warm(entries, batch_contestant(input, task), "batch", on->name);
    if (task == SIGN)
        enter_warm(entries, prepared_contestant(input), "prepared", on->name);
}

static void race_liboqs(fixture *input, operation task, const backend *backends,
                        const options *given)
{
    const tally needed = count_permutations(input, task);
    printf("{\"subject\":\"%s\",\"operation\":\"%s\",\"serial\":%zu,\"batched\":%zu}\n",
           input->set->name, operation_names[task], needed.serial, needed.batched);

    field entries = {0};
    enter_warm(&entries, liboqs_contestant(input, task, NULL), "liboqs", NULL);
    if (given->portable_liboqs != NULL)
        enter_warm(&entries, liboqs_contestant(input, task, given->portable_liboqs),
                   "liboqs-portable", NULL);
    for (const backend *on = backends; on->name != NULL; on++)
        enter_paths(&entries, input, task, on, needed);
    for (size_t i = 0; task == KEYGEN && i < entries.count; i++)
        entries.all[i].repeats = KEYGEN_REPEATS;
    compete(&entries, input->set->name, operation_names[task],
            given->seconds * (task == KEYGEN ? SHORT_SHARE : 1));
}

/* A contest of its own, since it has its own clock and keeps other cores busy. */
static void race_threads(fixture *input, operation task, const backend *backends,
                         const options *given)
{
    field entries = {0};
    for (const backend *on = backends; on->name != NULL; on++) {
        if (on->threaded == NULL)
            continue;
        select_backend(on->name);
        enter_warm(&entries, loaded_contestant(input, task, on->plain), "one-thread", on->name);
        enter_warm(&entries, loaded_contestant(input, task, on->threaded), "threads", on->name);
    }
    compete_threaded(&entries, input->set->name, task, given->threads,
                     given->seconds * SHORT_SHARE);
}

static fixture *new_fixture(const cross_set *set)
{
    fixture *input = allocate(sizeof *input);
    uint8_t randomness[CROSS_MAX_RANDOMNESS_BYTES];
    input->set = set;
    draw_random(input->secret_key, set->secret_key_bytes);
    draw_random(randomness, set->randomness_bytes);
    if (cross_derive_public_key(set, input->public_key, input->secret_key, set->secret_key_bytes) ||
        cross_sign(set, input->signature, bench_message, MESSAGE_BYTES, input->secret_key,
                   set->secret_key_bytes, randomness))
        fail("cannot sign with", set->name);
    return input;
}

/* A back end that only stands in for a better one gets just its packed calls and its floor. */
static void load_backends(backend *backends, const options *given)
{
    for (size_t i = 0; i < MAX_BACKENDS && cross_backend_at(i) != NULL; i++) {
        const char *name = backends[i].name = cross_backend_at(i);
        if (i > 0 && (strcmp(name, "portable") == 0 || strcmp(name, "avx2-avx512") == 0))
            continue;
        backends[i].plain = evp_load(NULL, name, NULL);
        if (given->threads != NULL)
            backends[i].threaded = evp_load(NULL, name, given->threads);
        if (given->against != NULL)
            backends[i].against = evp_load(given->against, name, NULL);
    }
}

void bench_sets(char *const names[], size_t count, const options *given)
{
    static backend backends[MAX_BACKENDS + 1];
    for (size_t i = 0; i < count; i++) {
        if (cross_set_by_name(names[i]) == NULL)
            fail("no such parameter set", names[i]);
    }
    load_backends(backends, given);
    for (size_t i = 0; i < (count ? count : CROSS_SET_COUNT); i++) {
        fixture *input = new_fixture(count ? cross_set_by_name(names[i]) : cross_set_at(i));
        for (operation task = KEYGEN; task < OPERATION_COUNT; task++)
            race_liboqs(input, task, backends, given);
        for (operation task = SIGN; given->threads != NULL && task < OPERATION_COUNT; task++)
            race_threads(input, task, backends, given);
        free(input);
    }
}
