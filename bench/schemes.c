/* Any scheme of the providers that OPENSSL_CONF loads, with a key that stays loaded. */
#include <openssl/evp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"

typedef struct scheme {
    char properties[80]; /* Signing needs them too, or OpenSSL may move the key elsewhere. */
    EVP_PKEY *key;
    uint8_t *signature;
    size_t length;
} scheme;

static bool sign_loaded(void *context)
{
    scheme *it = context;
    it->length = (size_t)EVP_PKEY_get_size(it->key);
    return evp_sign(NULL, it->properties, it->key, it->signature, &it->length);
}

static bool verify_loaded(void *context)
{
    const scheme *it = context;
    return evp_verify(NULL, it->properties, it->key, it->signature, it->length);
}

/* Names are OpenSSL's, or RSA-BITS, or ECDSA-P256 and the like. */
static EVP_PKEY_CTX *start_keygen(const char *name, const char *properties)
{
    const bool rsa = strncmp(name, "RSA-", 4) == 0;
    const bool ecdsa = strncmp(name, "ECDSA-P", 7) == 0;
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(NULL,
                                                       rsa     ? "RSA"
                                                       : ecdsa ? "EC"
                                                               : name,
                                                       properties);
    char curve[16];
    (void)snprintf(curve, sizeof curve, "P-%s", ecdsa ? name + 7 : "");
    if (context == NULL || EVP_PKEY_keygen_init(context) != 1 ||
        (rsa && EVP_PKEY_CTX_ctrl_str(context, "rsa_keygen_bits", name + 4) <= 0) ||
        (ecdsa && EVP_PKEY_CTX_set_group_name(context, curve) != 1))
        fail("cannot generate a key for", name);
    return context;
}

/* `text` is NAME[@PROVIDER], then any OPTION:VALUE of `genpkey -pkeyopt`, with spaces between. */
static void generate_key(scheme *it, const char *text)
{
    char *words = strdup(text);
    char *name = words ? strtok(words, " ") : NULL;
    if (name == NULL)
        fail("this names no scheme", text);
    char *provider = strchr(name, '@');
    if (provider != NULL) {
        *provider++ = '\0';
        (void)snprintf(it->properties, sizeof it->properties, "provider=%s", provider);
    }
    EVP_PKEY_CTX *context = start_keygen(name, it->properties);
    for (char *option; (option = strtok(NULL, " ")) != NULL;) {
        char *value = strchr(option, ':');
        if (value != NULL)
            *value++ = '\0';
        if (value == NULL || EVP_PKEY_CTX_ctrl_str(context, option, value) <= 0)
            fail("key generation refused the option", option);
    }
    if (EVP_PKEY_generate(context, &it->key) != 1)
        fail("cannot generate a key for", text);
    EVP_PKEY_CTX_free(context);
    free(words);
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
    /* The options stay out of the name, since a path among them may not suit JSON. */
    (void)snprintf(who.name, sizeof who.name, "%.*s", (int)strcspn(name, " \"\\"), name);
    return who;
}

void bench_schemes(char *const names[], size_t count, const options *given)
{
    if (count == 0)
        fail("nothing to time", "name at least one scheme");
    scheme *schemes = allocate(count * sizeof *schemes);
    contestant *signers = allocate(count * sizeof *signers);
    contestant *verifiers = allocate(count * sizeof *verifiers);
    for (size_t i = 0; i < count; i++) {
        generate_key(&schemes[i], names[i]);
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
