/* Usage: openssl CASES. On so many seeded cases, the sets in turn, every back end must give
 * OpenSSL's keys, deterministic signatures, ciphertexts and secrets. */
#include <openssl/evp.h>
#include <openssl/params.h>

#include "../engines/check.h"
#include "crosstls/engine.h"

enum { ROOM = 5000 };

typedef struct example {
    engine_set set;
    uint8_t seed[64], text[300], context[255];
    engine_message message;
    uint8_t public_key[ROOM], secret_key[ROOM], result[ROOM], changed[ROOM];
    uint8_t shared[32], rejection[32];
} example;

#define PARAMS(...) ((OSSL_PARAM[]){__VA_ARGS__, OSSL_PARAM_END})

static void ask_openssl(example *it)
{
    const engine_set *set = &it->set;
    EVP_PKEY *key = NULL;
    EVP_PKEY_CTX *maker = EVP_PKEY_CTX_new_from_name(NULL, set->name, NULL);
    CHECK(EVP_PKEY_keygen_init(maker) == 1);
    CHECK(EVP_PKEY_CTX_set_params(
        maker, PARAMS(OSSL_PARAM_octet_string("seed", it->seed, set->seed_bytes))));
    CHECK(EVP_PKEY_keygen(maker, &key) == 1);
    CHECK(EVP_PKEY_get_octet_string_param(key, "pub", it->public_key, ROOM, NULL));
    CHECK(EVP_PKEY_get_octet_string_param(key, "priv", it->secret_key, ROOM, NULL));

    EVP_PKEY_CTX *user = EVP_PKEY_CTX_new_from_pkey(NULL, key, NULL);
    size_t length = ROOM, shared = 32;
    if (set->kind == ENGINE_KEM) {
        CHECK(
            EVP_PKEY_encapsulate_init(user, PARAMS(OSSL_PARAM_octet_string("ikme", it->text, 32))));
        CHECK(EVP_PKEY_encapsulate(user, it->result, &length, it->shared, &shared) == 1);
        memcpy(it->changed, it->result, length);
        it->changed[next_random() % set->ciphertext_bytes] ^= 1 << next_random() % 8;
        CHECK(EVP_PKEY_decapsulate_init(user, NULL) == 1);
        CHECK(EVP_PKEY_decapsulate(user, it->rejection, &shared, it->changed, length) == 1);
    } else {
        int yes = 1;
        EVP_SIGNATURE *scheme = EVP_SIGNATURE_fetch(NULL, set->name, NULL);
        CHECK(EVP_PKEY_sign_message_init(
            user, scheme,
            PARAMS(OSSL_PARAM_int("deterministic", &yes),
                   OSSL_PARAM_octet_string("context-string", it->context,
                                           it->message.context_length))));
        CHECK(EVP_PKEY_sign(user, it->result, &length, it->text, it->message.length) == 1);
        EVP_SIGNATURE_free(scheme);
    }
    EVP_PKEY_CTX_free(user);
    EVP_PKEY_CTX_free(maker);
    EVP_PKEY_free(key);
}

#define SAME(call, got, wanted, length)                                                            \
    CHECK((call) == ENGINE_OK && memcmp(got, wanted, length) == 0)

static void compare(const example *it, const char *backend, bool from_seed)
{
    const engine_set *set = &it->set;
    const engine_options options = {.backend = backend};
    engine_key *secret = NULL, *public = NULL;
    uint8_t out[ROOM], shared[32];
    SAME(from_seed ? engine_key_from_seed(&secret, set, it->seed, set->seed_bytes, &options)
                   : engine_key_from_secret(&secret, set, it->secret_key, set->secret_key_bytes,
                                            &options),
         engine_key_public(secret, NULL), it->public_key, set->public_key_bytes);
    CHECK(!engine_key_from_public(&public, set, it->public_key, set->public_key_bytes, &options));

    /* The first use of a key completes it, and the second finds it so. */
    for (size_t use = 0; use < 2; use++) {
        if (set->kind == ENGINE_SIGNATURE) {
            CHECK(!engine_verify(public, it->result, set->signature_bytes, &it->message));
            continue;
        }
        const size_t length = set->ciphertext_bytes;
        SAME(engine_encapsulate_with(public, out, shared, it->text), out, it->result, length);
        CHECK(memcmp(shared, it->shared, 32) == 0);
        SAME(engine_decapsulate(secret, shared, use ? it->changed : it->result, length), shared,
             use ? it->rejection : it->shared, 32);
    }
    if (set->kind == ENGINE_SIGNATURE) {
        SAME(engine_sign_with(secret, out, &it->message, &(engine_signing){.deterministic = true}),
             out, it->result, set->signature_bytes);
        CHECK(!engine_verify(secret, out, set->signature_bytes, &it->message));
    }
    SAME(engine_key_export(secret, out), out, it->secret_key, set->secret_key_bytes);
    engine_key_free(secret);
    engine_key_free(public);
}

int main(int count, char **arguments)
{
    static const char *const names[] = {"ML-KEM-512", "ML-KEM-768", "ML-KEM-1024",
                                        "ML-DSA-44",  "ML-DSA-65",  "ML-DSA-87"};
    static example it;
    CHECK(count == 2);
    const size_t cases = strtoul(arguments[1], NULL, 10);
    for (size_t n = 0; n < cases; n++) {
        CHECK(engine_set_named(&it.set, names[n % 6], NULL) == ENGINE_OK);
        fill_random(it.seed, sizeof it.seed);
        fill_random(it.text, sizeof it.text);
        fill_random(it.context, sizeof it.context);
        it.message = (engine_message){.bytes = it.text, .context = it.context};
        it.message.length = next_random() % (n % 5 == 0 ? 9 : sizeof it.text);
        it.message.context_length = next_random() % (sizeof it.context + 1);
        ask_openssl(&it);
        for (size_t i = 0; engine_backend_at(&it.set, i) != NULL; i++)
            compare(&it, engine_backend_at(&it.set, i), n / 6 % 4 != 0);
    }
    printf("%zu\n", cases);
}
