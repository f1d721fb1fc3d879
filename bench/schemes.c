/* Any scheme of the providers that OPENSSL_CONF loads, with a key that stays loaded. */
#include <openssl/evp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"

typedef struct scheme {
    EVP_PKEY *key;
    uint8_t *signature;
    size_t length;
} scheme;

static bool sign_loaded(void *context)
{
    scheme *it = context;
    it->length = (size_t)EVP_PKEY_get_size(it->key);
    return evp_sign(NULL, it->key, it->signature, &it->length);
}

static bool verify_loaded(void *context)
{
    const scheme *it = context;
    return evp_verify(NULL, it->key, it->signature, it->length);
}

/* Names are OpenSSL's, or RSA-BITS, or ECDSA-P256 and the like. */
static EVP_PKEY *generate_key(const char *name)
{
    char curve[16];
    if (strncmp(name, "RSA-", 4) == 0)
        return EVP_PKEY_Q_keygen(NULL, NULL, "RSA", (size_t)strtoul(name + 4, NULL, 10));
    if (strncmp(name, "ECDSA-P", 7) != 0)
        return EVP_PKEY_Q_keygen(NULL, NULL, name);
    (void)snprintf(curve, sizeof curve, "P-%s", name + 7);
    return EVP_PKEY_Q_keygen(NULL, NULL, "EC", curve);
}

/* A turn lasts a few milliseconds: fast schemes get warm caches, and average over their rejection
 * loops. */
static contestant scheme_contestant(const char *name, bool (*run)(void *), scheme *it)
{
    const double start = wall_seconds();
    if (!run(it))
        fail("cannot sign and verify with", name);
    contestant who = {.run = run, .context = it};
    who.repeats = 1 + (unsigned)(4e-3 / (wall_seconds() - start + 1e-6));
    (void)snprintf(who.name, sizeof who.name, "%s", name);
    return who;
}

void bench_schemes(char *const names[], size_t count, const options *given)
{
    scheme *schemes = allocate(count * sizeof *schemes);
    contestant *signers = allocate(count * sizeof *signers);
    contestant *verifiers = allocate(count * sizeof *verifiers);
    for (size_t i = 0; i < count; i++) {
        schemes[i].key = generate_key(names[i]);
        if (schemes[i].key == NULL)
            fail("cannot generate a key for", names[i]);
        schemes[i].signature = allocate((size_t)EVP_PKEY_get_size(schemes[i].key));
        signers[i] = scheme_contestant(names[i], sign_loaded, &schemes[i]);
        verifiers[i] = scheme_contestant(names[i], verify_loaded, &schemes[i]);
    }
    run_contest("schemes", operation_names[SIGN], signers, count, given->seconds);
    run_contest("schemes", operation_names[VERIFY], verifiers, count, given->seconds);
    for (size_t i = 0; i < count; i++) {
        EVP_PKEY_free(schemes[i].key);
        free(schemes[i].signature);
    }
    free(schemes);
    free(signers);
    free(verifiers);
}
