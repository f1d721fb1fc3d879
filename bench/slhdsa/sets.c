/* Key generation, signing and verifying for each set of FIPS 205, on every implementation.
 *
 * A fresh key bears its back end's name. The other paths are on the default back end. */
#include <openssl/crypto.h>
#include <openssl/provider.h>
#include <stdlib.h>
#include <string.h>

#include "contestants.h"
#include "cross.h"

enum { FIPS_SETS = SLHDSA_SET_COUNT / 2 };

static const char OURS[] = "provider=cross";

typedef struct libraries {
    OSSL_LIB_CTX *openssl, *plain, *threaded;
} libraries;

static void enter_options(field *entries, slh_fixture *input)
{
    const slhdsa_key_options checked = {.verify_after_sign = true};
    const slhdsa_key_options masked = {.masked = true};
    enter(entries, slh_warm_contestant(input, (slhdsa_key_options){0}), "warm", NULL);
    enter(entries, slh_fresh_contestant(input, SIGN, checked), "checked", NULL);
    if (input->set->shake)
        enter(entries, slh_fresh_contestant(input, SIGN, masked), "masked", NULL);
}

static void race(slh_fixture *input, slh_fixture *sphincs, operation task, const libraries *in,
                 double seconds)
{
    field entries = {0};
    enter(&entries, slh_liboqs_contestant(sphincs, task), "liboqs", NULL);
    enter(&entries, slh_evp_contestant(input, task, in->openssl, NULL), "openssl", NULL);
    enter(&entries, slh_evp_contestant(input, task, in->plain, OURS), "evp", NULL);
    for (size_t i = 0; slhdsa_backend_at(i) != NULL; i++) {
        const slhdsa_key_options choices = {.backend = slhdsa_backend_at(i)};
        enter(&entries, slh_fresh_contestant(input, task, choices), choices.backend, NULL);
    }
    if (task == SIGN)
        enter_options(&entries, input);
    for (size_t i = 0; task == VERIFY && i < entries.count; i++)
        entries.all[i].messages = SIGNATURES;
    compete(&entries, input->set->name, operation_names[task], seconds);
}

static void race_threads(slh_fixture *input, const libraries *in, const options *given)
{
    field entries = {0};
    enter(&entries, slh_evp_contestant(input, SIGN, in->plain, OURS), "one-thread", NULL);
    enter(&entries, slh_evp_contestant(input, SIGN, in->threaded, OURS), "threads", NULL);
    compete_threaded(&entries, input->set->name, SIGN, given->threads, given->seconds);
}

static const slhdsa_set *sphincs_twin(const slhdsa_set *set)
{
    for (size_t i = FIPS_SETS; i < SLHDSA_SET_COUNT; i++) {
        const slhdsa_set *twin = slhdsa_set_at(i);
        if (twin->shake == set->shake && twin->signature_bytes == set->signature_bytes)
            return twin;
    }
    fail("SPHINCS+ has no set like", set->name);
}

void bench_slhdsa(char *const names[], size_t count, const options *given)
{
    for (size_t i = 0; i < count; i++) {
        if (slhdsa_set_by_name(names[i]) == NULL || slhdsa_set_by_name(names[i])->sphincs)
            fail("no such parameter set", names[i]);
    }
    /* The tables say that the other paths are on the default back end. */
    if (unsetenv("SLHDSA_BACKEND") != 0)
        fail("cannot select the back end", slhdsa_backend_at(0));
    const libraries in = {
        .openssl = OSSL_LIB_CTX_new(),
        .plain = evp_load(NULL, cross_backend_at(0), NULL),
        .threaded = given->threads ? evp_load(NULL, cross_backend_at(0), given->threads) : NULL,
    };
    if (in.openssl == NULL || OSSL_PROVIDER_load(in.openssl, "default") == NULL)
        fail("cannot load the provider", "default");
    for (size_t i = 0; i < (count ? count : FIPS_SETS); i++) {
        const slhdsa_set *set = count ? slhdsa_set_by_name(names[i]) : slhdsa_set_at(i);
        slh_fixture *input = slh_new_fixture(set);
        slh_fixture *sphincs = slh_new_fixture(sphincs_twin(set));
        for (operation task = KEYGEN; task < OPERATION_COUNT; task++)
            race(input, sphincs, task, &in, given->seconds * (task == SIGN ? 1 : SHORT_SHARE));
        if (in.threaded != NULL)
            race_threads(input, &in, given);
        free(input);
        free(sphincs);
    }
}
