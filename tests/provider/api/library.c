/* The provider in a library context of the program's own, and contexts that start again. */
#include "support.h"

#include <openssl/provider.h>
#include <openssl/rand.h>
#include <pthread.h>
#include <stdlib.h>

struct library {
    OSSL_LIB_CTX *context;
    OSSL_PROVIDER *providers[2];
    pthread_barrier_t step;
};

static void open_library(struct library *library, const char *generator)
{
    library->context = OSSL_LIB_CTX_new();
    CHECK(generator == NULL || RAND_set_DRBG_type(library->context, generator, NULL, NULL, NULL));
    library->providers[0] = OSSL_PROVIDER_load(library->context, "default");
    library->providers[1] = OSSL_PROVIDER_load(library->context, "cross");
    CHECK(library->providers[0] != NULL && library->providers[1] != NULL);
}

static void close_library(struct library *library)
{
    CHECK(OSSL_PROVIDER_unload(library->providers[1]) &&
          OSSL_PROVIDER_unload(library->providers[0]));
    OSSL_LIB_CTX_free(library->context);
}

static int try_signing(OSSL_LIB_CTX *library, EVP_PKEY *key)
{
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    struct blob out = new_blob((size_t)EVP_PKEY_get_size(key));

    CHECK(EVP_DigestSignInit_ex(context, NULL, NULL, library, "provider=cross", key, NULL));

    int status = EVP_DigestSign(context, out.data, &out.length, (const uint8_t *)"m", 1);
    EVP_MD_CTX_free(context);
    free(out.data);
    return status;
}

static void *work_and_linger(void *opaque)
{
    struct library *library = opaque;
    EVP_PKEY *key = EVP_PKEY_Q_keygen(library->context, "provider=cross", algorithm);

    CHECK(key != NULL && (!EVP_PKEY_can_sign(key) || try_signing(library->context, key) == 1));
    EVP_PKEY_free(key);
    OPENSSL_thread_stop_ex(library->context);
    (void)pthread_barrier_wait(&library->step);
    (void)pthread_barrier_wait(&library->step);
    return NULL;
}

static void a_thread_outlives_the_context(EVP_PKEY *unused)
{
    struct library library;
    pthread_t worker;

    (void)unused;
    open_library(&library, NULL);
    CHECK(pthread_barrier_init(&library.step, NULL, 2) == 0);
    CHECK(pthread_create(&worker, NULL, work_and_linger, &library) == 0);
    (void)pthread_barrier_wait(&library.step);
    close_library(&library);
    (void)pthread_barrier_wait(&library.step);
    CHECK(pthread_join(worker, NULL) == 0);
}

/* The default context's generator works, so only the right one can stop these. */
static void the_contexts_generator_is_used(EVP_PKEY *key)
{
    struct library library;
    struct blob secret = key_part(key, "priv");

    open_library(&library, "NO-SUCH-DRBG");
    CHECK(EVP_PKEY_Q_keygen(library.context, "provider=cross", algorithm) == NULL);
    CHECK(has_error(""));

    EVP_PKEY *copy = EVP_PKEY_new_raw_private_key_ex(library.context, algorithm, "provider=cross",
                                                     secret.data, secret.length);
    CHECK(copy != NULL);
    for (int turn = 0; turn < 200; turn++) /* time for a reserve to fill, if anything asked it to */
        REFUSED(try_signing(library.context, copy), "");
    EVP_PKEY_free(copy);
    close_library(&library);
    free(secret.data);
}

static struct blob sign_after_init(EVP_MD_CTX *context, EVP_PKEY *key, const OSSL_PARAM params[])
{
    size_t length = 0;

    CHECK(EVP_DigestSignInit_ex(context, NULL, NULL, NULL, NULL, key, params));
    CHECK(EVP_DigestSign(context, NULL, &length, NULL, 0));

    struct blob out = new_blob(length);
    CHECK(EVP_DigestSign(context, out.data, &out.length, (const uint8_t *)"m", 1));
    return out;
}

static bool accepts_after_init(EVP_MD_CTX *context, EVP_PKEY *key, const OSSL_PARAM params[],
                               struct blob signature)
{
    CHECK(EVP_DigestVerifyInit_ex(context, NULL, NULL, NULL, NULL, key, params));
    return EVP_DigestVerify(context, signature.data, signature.length, (const uint8_t *)"m", 1) ==
           1;
}

static void a_context_string_outlasts_a_restart(EVP_PKEY *key)
{
    const OSSL_PARAM *purpose = PARAMS(OCTETS("context-string", TEXT("firmware")),
                                       OCTETS("context-string", TEXT("a repeat")));
    EVP_MD_CTX *signer = EVP_MD_CTX_new();
    EVP_MD_CTX *verifier = EVP_MD_CTX_new();
    struct blob first = sign_after_init(signer, key, purpose);
    struct blob second = sign_after_init(signer, NULL, NULL);
    struct blob bare = sign_after_init(signer, NULL, PARAMS(OCTETS("context-string", TEXT(""))));

    CHECK(verifies(key, bare, TEXT("m")) && !verifies(key, second, TEXT("m")));
    CHECK(accepts_after_init(verifier, key, PARAMS(purpose[0]), first));
    CHECK(accepts_after_init(verifier, NULL, NULL, second));
    CHECK(!accepts_after_init(verifier, NULL, NULL, bare));
    CHECK(accepts_after_init(verifier, key, NULL, bare));
    EVP_MD_CTX_free(signer);
    EVP_MD_CTX_free(verifier);
    free(first.data);
    free(second.data);
    free(bare.data);
}

static void a_digest_outlasts_a_restart(EVP_PKEY *key)
{
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    uint8_t hash[32];

    CHECK(EVP_Q_digest(NULL, "SHA256", NULL, "m", 1, hash, NULL));
    CHECK(EVP_DigestSignInit_ex(context, NULL, "SHA256", NULL, NULL, key, NULL));
    CHECK(EVP_DigestSignUpdate(context, "abandoned", 9));

    struct blob signature = sign_after_init(context, NULL, NULL);
    CHECK(verifies(key, signature, (struct blob){hash, sizeof hash}));
    EVP_MD_CTX_free(context);
    free(signature.data);
}

const struct test_case library_cases[] = {
    {"a_digest_outlasts_a_restart", a_digest_outlasts_a_restart},
    {"a_thread_outlives_the_context", a_thread_outlives_the_context},
    {"the_contexts_generator_is_used", the_contexts_generator_is_used},
    {"a_context_string_outlasts_a_restart", a_context_string_outlasts_a_restart},
    {NULL, NULL},
};
