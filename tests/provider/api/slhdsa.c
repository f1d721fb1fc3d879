/* SLH-DSA beside OpenSSL's own, in one process. Run these with this provider preferred. */
#include "support.h"

#include <openssl/provider.h>
#include <stdlib.h>

#define OURS "provider=cross"
#define THEIRS "provider=default"

static EVP_PKEY *import_into(const char *provider, OSSL_PARAM params[])
{
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(NULL, algorithm, provider);
    EVP_PKEY *key = NULL;

    CHECK(EVP_PKEY_fromdata_init(context) == 1 &&
          EVP_PKEY_fromdata(context, &key, EVP_PKEY_KEYPAIR, params) == 1);
    CHECK(strcmp(OSSL_PROVIDER_get0_name(EVP_PKEY_get0_provider(key)), strchr(provider, '=') + 1) ==
          0);
    EVP_PKEY_CTX_free(context);
    return key;
}

static EVP_PKEY *move_to(const char *provider, const EVP_PKEY *key)
{
    OSSL_PARAM *params = NULL;

    CHECK(EVP_PKEY_todata(key, EVP_PKEY_KEYPAIR, &params));

    EVP_PKEY *moved = import_into(provider, params);
    OSSL_PARAM_free(params);
    return moved;
}

static void same_parameters_as_openssl(EVP_PKEY *key)
{
    static const char *const numbers[] = {"bits", "security-bits", "max-size"};
    EVP_PKEY *theirs = move_to(THEIRS, key);
    EVP_PKEY *ours = move_to(OURS, theirs);
    char digests[2][16] = {"unset", "not set"};

    for (size_t index = 0; index < sizeof numbers / sizeof *numbers; index++) {
        int values[2] = {0, 1};

        CHECK(EVP_PKEY_get_int_param(ours, numbers[index], &values[0]) &&
              EVP_PKEY_get_int_param(theirs, numbers[index], &values[1]) && values[0] == values[1]);
    }
    CHECK(EVP_PKEY_get_utf8_string_param(ours, "mandatory-digest", digests[0], 16, NULL) &&
          EVP_PKEY_get_utf8_string_param(theirs, "mandatory-digest", digests[1], 16, NULL) &&
          strcmp(digests[0], digests[1]) == 0);
    CHECK(strcmp(EVP_PKEY_get0_type_name(ours), EVP_PKEY_get0_type_name(theirs)) == 0);
    CHECK(EVP_PKEY_parameters_eq(ours, theirs) == 1 && EVP_PKEY_parameters_eq(theirs, ours) == 1);
    CHECK(EVP_PKEY_eq(ours, theirs) == 1 && EVP_PKEY_eq(theirs, ours) == 1);
    EVP_PKEY_free(ours);
    EVP_PKEY_free(theirs);
}

static void seeds_import_beside_the_public_key(EVP_PKEY *key)
{
    struct blob secret = key_part(key, "priv");
    struct blob public = key_part(key, "pub");
    struct blob seeds = {secret.data, secret.length / 2};
    const char *providers[] = {OURS, THEIRS};

    for (size_t index = 0; index < 2; index++) {
        EVP_PKEY *made =
            import_into(providers[index], PARAMS(OCTETS("priv", seeds), OCTETS("pub", public)));
        struct blob whole = key_part(made, "priv");

        CHECK(same(whole, secret));
        free(whole.data);
        EVP_PKEY_free(made);
    }
    CHECK(import_key(EVP_PKEY_KEYPAIR, PARAMS(OCTETS("priv", seeds))) == NULL &&
          has_error("the private key has"));
    free(public.data);
    free(secret.data);
}

static struct blob sign_in(const char *provider, EVP_PKEY *key)
{
    int yes = 1;
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(NULL, key, provider);
    EVP_SIGNATURE *scheme = EVP_SIGNATURE_fetch(NULL, algorithm, provider);
    struct blob out = new_blob((size_t)EVP_PKEY_get_size(key));

    CHECK(EVP_PKEY_sign_message_init(context, scheme,
                                     PARAMS(OSSL_PARAM_int("deterministic", &yes))) == 1);
    CHECK(EVP_PKEY_sign(context, out.data, &out.length, (const uint8_t *)"m", 1) == 1);
    EVP_SIGNATURE_free(scheme);
    EVP_PKEY_CTX_free(context);
    return out;
}

/* libcrypto moves the key by itself. The repeats reach the key's cache. */
static void either_provider_signs_with_either_key(EVP_PKEY *key)
{
    EVP_PKEY *theirs = move_to(THEIRS, key);
    struct blob expected = sign_in(THEIRS, key);

    for (int turn = 0; turn < 4; turn++) {
        struct blob made = sign_in(OURS, theirs);

        CHECK(same(made, expected));
        free(made.data);
    }
    free(expected.data);
    EVP_PKEY_free(theirs);
}

const struct test_case slhdsa_cases[] = {
    {"same_parameters_as_openssl", same_parameters_as_openssl},
    {"seeds_import_beside_the_public_key", seeds_import_beside_the_public_key},
    {"either_provider_signs_with_either_key", either_provider_signs_with_either_key},
    {NULL, NULL},
};
