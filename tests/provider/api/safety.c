/* RAND_set_rand_method is the one way to replace the random source of every library context. */
#define OPENSSL_SUPPRESS_DEPRECATED

#include "support.h"

#include <openssl/provider.h>
#include <openssl/rand.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* A signature starts with its salt, which is drawn with the root seed and has at least 32 bytes. */
enum { SALT_BYTES = 32, KIB = 1024, MIB = 1024 * KIB };

static bool share_salt(struct blob one, struct blob other)
{
    return memcmp(one.data, other.data, SALT_BYTES) == 0;
}

static void repeated_randomness(EVP_PKEY *key)
{
    EVP_PKEY *other = new_key();
    struct blob fresh = sign(key, TEXT("one"));

    CHECK(RAND_set_rand_method(&stuck_randomness));

    struct blob made[] = {sign(key, TEXT("one")), sign(key, TEXT("one")), sign(key, TEXT("two")),
                          sign(other, TEXT("one")), fresh};
    CHECK(RAND_set_rand_method(NULL));
    CHECK(same(made[0], made[1]) && verifies(key, made[0], TEXT("one")));
    for (size_t index = 2; index < 5; index++)
        CHECK(!share_salt(made[0], made[index]));
    for (size_t index = 0; index < 5; index++)
        free(made[index].data);
    EVP_PKEY_free(other);
}

static void failed_randomness(EVP_PKEY *key)
{
    struct blob out = new_blob((size_t)EVP_PKEY_get_size(key));
    EVP_MD_CTX *context = EVP_MD_CTX_new();

    CHECK(RAND_set_rand_method(&broken_randomness) &&
          EVP_DigestSignInit(context, NULL, NULL, NULL, key));
    REFUSED(EVP_DigestSign(context, out.data, &out.length, NULL, 0), "no random bytes");
    CHECK(EVP_PKEY_Q_keygen(NULL, NULL, algorithm) == NULL && has_error("no random bytes"));
    CHECK(RAND_set_rand_method(NULL));
    EVP_MD_CTX_free(context);
    free(out.data);
}

static void *use_key(void *key)
{
    EVP_PKEY *copy = EVP_PKEY_dup(key);
    EVP_PKEY *own = new_key();

    CHECK(copy != NULL && signs_for(key, key) && signs_for(copy, key) && !signs_for(own, key));
    EVP_PKEY_free(own);
    EVP_PKEY_free(copy);
    return NULL;
}

static void threads_share_a_key(EVP_PKEY *key)
{
    enum { THREADS = 8 };
    pthread_t threads[THREADS];

    for (size_t index = 0; index < THREADS; index++)
        CHECK(pthread_create(&threads[index], NULL, use_key, key) == 0);
    for (size_t index = 0; index < THREADS; index++)
        CHECK(pthread_join(threads[index], NULL) == 0);
}

static void small_stack(EVP_PKEY *key)
{
    pthread_attr_t attributes;
    pthread_t thread;

    CHECK(pthread_attr_init(&attributes) == 0);
    CHECK(pthread_attr_setstacksize(&attributes, 128 * KIB) == 0);
    /* So that a huge frame faults, and does not skip over the guard into other memory. */
    CHECK(pthread_attr_setguardsize(&attributes, 8 * MIB) == 0);
    CHECK(pthread_create(&thread, &attributes, use_key, key) == 0);
    CHECK(pthread_join(thread, NULL) == 0 && pthread_attr_destroy(&attributes) == 0);
}

static void forked_signers_differ(EVP_PKEY *key)
{
    struct blob before = sign(key, TEXT("same"));
    uint8_t *salt = mmap(NULL, SALT_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANON, -1, 0);
    int status = -1;

    CHECK(salt != MAP_FAILED);

    pid_t child = fork();
    struct blob after = sign(key, TEXT("same"));
    CHECK(child >= 0 && verifies(key, after, TEXT("same")));
    if (child == 0) {
        memcpy(salt, after.data, SALT_BYTES);
        _exit(EXIT_SUCCESS);
    }
    CHECK(waitpid(child, &status, 0) == child && status == 0);

    struct blob childs = {salt, SALT_BYTES};
    CHECK(!share_salt(childs, after) && !share_salt(childs, before) && !share_salt(before, after));
    munmap(salt, SALT_BYTES);
    free(after.data);
    free(before.data);
}

static long peak_kib(void)
{
    struct rusage usage;

    CHECK(getrusage(RUSAGE_SELF, &usage) == 0);
    return usage.ru_maxrss;
}

static void constant_memory(EVP_PKEY *key)
{
    enum { LENGTH = 256 * MIB };
    /* Pages that are only read take no memory. */
    uint8_t *zeros = mmap(NULL, LENGTH, PROT_READ, MAP_PRIVATE | MAP_ANON, -1, 0);
    struct blob signature = sign(key, TEXT("warm up"));
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    long before = peak_kib();

    CHECK(zeros != MAP_FAILED && EVP_DigestSignInit(context, NULL, NULL, NULL, key));
    for (size_t at = 0; at < LENGTH; at += MIB)
        CHECK(EVP_DigestSignUpdate(context, zeros, MIB));
    CHECK(EVP_DigestSignFinal(context, signature.data, &signature.length));
    CHECK(verifies(key, signature, (struct blob){zeros, LENGTH}));
    CHECK(peak_kib() - before < 4 * KIB);
    EVP_MD_CTX_free(context);
    free(signature.data);
    munmap(zeros, LENGTH);
}

static void fetch_cache_stays_on(EVP_PKEY *key)
{
    const OSSL_PROVIDER *provider = EVP_PKEY_get0_provider(key);

    for (int operation = 1; operation <= OSSL_OP__HIGHEST; operation++) {
        int no_cache = 1;

        (void)OSSL_PROVIDER_query_operation(provider, operation, &no_cache);
        CHECK(no_cache == 0);
    }
}

/* Instances share no state: one comes and goes while the first is in use. */
static void second_instance(EVP_PKEY *key)
{
    OSSL_LIB_CTX *library = OSSL_LIB_CTX_new();

    CHECK(library != NULL && OSSL_LIB_CTX_load_config(library, getenv("OPENSSL_CONF")));

    EVP_PKEY *guest = EVP_PKEY_Q_keygen(library, NULL, algorithm);
    CHECK(guest != NULL && EVP_PKEY_get0_provider(guest) != EVP_PKEY_get0_provider(key));
    CHECK(signs_for(guest, guest) && EVP_PKEY_eq(guest, key) == 0);
    EVP_PKEY_free(guest);
    OSSL_LIB_CTX_free(library);
    CHECK(signs_for(key, key));
}

const struct test_case safety_cases[] = {
    {"repeated_randomness", repeated_randomness},
    {"failed_randomness", failed_randomness},
    {"threads_share_a_key", threads_share_a_key},
    {"small_stack", small_stack},
    {"forked_signers_differ", forked_signers_differ},
    {"constant_memory", constant_memory},
    {"fetch_cache_stays_on", fetch_cache_stays_on},
    {"second_instance", second_instance},
    {NULL, NULL},
};
