/* Signatures through OpenSSL's EVP interface, from whichever providers OPENSSL_CONF loads. */
#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"

static bool sign_with(EVP_PKEY *key, uint8_t *signature, size_t *length)
{
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    const bool done = context && key &&
                      EVP_DigestSignInit_ex(context, NULL, NULL, NULL, NULL, key, NULL) == 1 &&
                      EVP_DigestSign(context, signature, length, bench_message, MESSAGE_BYTES) == 1;
    EVP_MD_CTX_free(context);
    return done;
}

static bool verify_with(EVP_PKEY *key, const uint8_t *signature, size_t length)
{
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    const bool done =
        context && key &&
        EVP_DigestVerifyInit_ex(context, NULL, NULL, NULL, NULL, key, NULL) == 1 &&
        EVP_DigestVerify(context, signature, length, bench_message, MESSAGE_BYTES) == 1;
    EVP_MD_CTX_free(context);
    return done;
}

/* CROSS with a freshly imported key, which is what liboqs does on every call. */

static EVP_PKEY *import_key(const cross_set *set, const char *field, uint8_t *bytes, size_t length)
{
    OSSL_PARAM fields[] = {OSSL_PARAM_octet_string(field, bytes, length), OSSL_PARAM_END};
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(NULL, set->name, NULL);
    EVP_PKEY *key = NULL;
    if (context == NULL || EVP_PKEY_fromdata_init(context) != 1 ||
        EVP_PKEY_fromdata(context, &key, EVP_PKEY_KEYPAIR, fields) != 1)
        ERR_print_errors_fp(stderr);
    EVP_PKEY_CTX_free(context);
    return key;
}

static bool keygen_fresh(void *context)
{
    const fixture *input = *(fixture **)context;
    EVP_PKEY *key = EVP_PKEY_Q_keygen(NULL, NULL, input->set->name);
    const bool done = key != NULL;
    EVP_PKEY_free(key);
    return done;
}

static bool sign_fresh(void *context)
{
    fixture *input = *(fixture **)context;
    size_t length = sizeof input->output;
    EVP_PKEY *key = import_key(input->set, OSSL_PKEY_PARAM_PRIV_KEY, input->secret_key,
                               input->set->secret_key_bytes);
    const bool done = sign_with(key, input->output, &length);
    EVP_PKEY_free(key);
    return done;
}

static bool verify_fresh(void *context)
{
    fixture *input = *(fixture **)context;
    EVP_PKEY *key = import_key(input->set, OSSL_PKEY_PARAM_PUB_KEY, input->public_key,
                               input->set->public_key_bytes);
    const bool done = verify_with(key, input->signature, input->set->signature_bytes);
    EVP_PKEY_free(key);
    return done;
}

contestant evp_contestant(fixture *input, operation task)
{
    bool (*const runs[])(void *) = {keygen_fresh, sign_fresh, verify_fresh};
    fixture **context = allocate(sizeof(fixture *));
    *context = input;
    return (contestant){
        .name = "evp", .run = runs[task], .context = context, .backend = cross_backend_at(0)};
}

/* Any scheme, with a key that stays loaded. */

typedef struct scheme {
    EVP_PKEY *key;
    uint8_t *signature;
    size_t length;
} scheme;

static bool sign_loaded(void *context)
{
    scheme *it = context;
    it->length = (size_t)EVP_PKEY_get_size(it->key);
    return sign_with(it->key, it->signature, &it->length);
}

static bool verify_loaded(void *context)
{
    const scheme *it = context;
    return verify_with(it->key, it->signature, it->length);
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

void bench_schemes(char *const names[], size_t count, double seconds)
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
    run_contest("schemes", operation_names[SIGN], signers, count, seconds);
    run_contest("schemes", operation_names[VERIFY], verifiers, count, seconds);
    for (size_t i = 0; i < count; i++) {
        EVP_PKEY_free(schemes[i].key);
        free(schemes[i].signature);
    }
    free(schemes);
    free(signers);
    free(verifiers);
}
