/* Keys and deterministic signatures equal OpenSSL's own, for seeds and messages that are new in
 * each run. A failure prints them.
 *
 * Usage: openssl SET... */
#include <openssl/core_names.h>
#include <openssl/evp.h>
#include <openssl/rand.h>

#include "example.h"

static void print_bytes(const char *label, const uint8_t *bytes, size_t length)
{
    (void)fprintf(stderr, "%s ", label);
    for (size_t i = 0; i < length; i++)
        (void)fprintf(stderr, "%02x", bytes[i]);
    (void)fputc('\n', stderr);
}

static EVP_PKEY *their_key(OSSL_LIB_CTX *library, const example *it)
{
    const OSSL_PARAM params[] = {
        OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_SLH_DSA_SEED, it->seed, it->set->seed_bytes),
        OSSL_PARAM_END};
    EVP_PKEY *key = NULL;
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(library, it->set->name, "provider=default");
    CHECK(EVP_PKEY_keygen_init(context) == 1 && EVP_PKEY_CTX_set_params(context, params) == 1);
    CHECK(EVP_PKEY_generate(context, &key) == 1);
    EVP_PKEY_CTX_free(context);
    return key;
}

static void their_signature(OSSL_LIB_CTX *library, EVP_PKEY *key, const example *it,
                            uint8_t *signature)
{
    int yes = 1;
    const OSSL_PARAM params[] = {OSSL_PARAM_int(OSSL_SIGNATURE_PARAM_DETERMINISTIC, &yes),
                                 OSSL_PARAM_octet_string(OSSL_SIGNATURE_PARAM_CONTEXT_STRING,
                                                         (void *)it->message.context,
                                                         it->message.context_length),
                                 OSSL_PARAM_END};
    size_t length = it->set->signature_bytes;
    EVP_SIGNATURE *algorithm = EVP_SIGNATURE_fetch(library, it->set->name, "provider=default");
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(library, key, "provider=default");
    CHECK(EVP_PKEY_sign_message_init(context, algorithm, params) == 1);
    CHECK(EVP_PKEY_sign(context, signature, &length, it->message.bytes, it->message.length) == 1);
    CHECK(length == it->set->signature_bytes);
    EVP_PKEY_CTX_free(context);
    EVP_SIGNATURE_free(algorithm);
}

static void check_set(OSSL_LIB_CTX *library, const slhdsa_set *set)
{
    static uint8_t theirs[SLHDSA_MAX_SIGNATURE_BYTES], text[1024];
    example it = blank_example(set);
    CHECK(RAND_bytes_ex(library, it.seed, set->seed_bytes, 0) == 1 &&
          RAND_bytes_ex(library, text, sizeof text, 0) == 1);
    it.message = (slhdsa_message){text, 3 * (size_t)text[0], text + 768, text[1], SLHDSA_PURE};
    print_bytes(set->name, it.seed, set->seed_bytes);
    print_bytes("message", it.message.bytes, it.message.length);
    print_bytes("context", it.message.context, it.message.context_length);

    EVP_PKEY *key = their_key(library, &it);
    size_t length = sizeof theirs;
    CHECK_OK(derive_example(&it));
    CHECK(EVP_PKEY_get_raw_private_key(key, theirs, &length) == 1);
    CHECK(length == set->secret_key_bytes && memcmp(theirs, it.secret_key, length) == 0);

    free(it.randomness);
    it.randomness = NULL;
    their_signature(library, key, &it, theirs);
    CHECK_OK(sign_example(&it, NULL));
    CHECK(memcmp(theirs, it.signature, set->signature_bytes) == 0);
    CHECK_OK(verify_example(&it));
    EVP_PKEY_free(key);
    free_example(&it);
}

int main(int argc, char **argv)
{
    /* A library context of its own reads no configuration, and so has only OpenSSL's code. */
    OSSL_LIB_CTX *library = OSSL_LIB_CTX_new();
    CHECK(library != NULL && argc > 1);
    for (int i = 1; i < argc; i++)
        check_set(library, slhdsa_set_by_name(argv[i]));
    OSSL_LIB_CTX_free(library);
    return 0;
}
