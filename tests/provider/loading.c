/* provider-loading race: threads load the provider into contexts of their own, all at once.
 * provider-loading settings: prints NAME=VALUE for each setting that the provider knows. */
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/provider.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { THREADS = 8 };

static pthread_barrier_t together;

static void require(int condition)
{
    if (!condition) {
        ERR_print_errors_fp(stderr);
        _Exit(EXIT_FAILURE);
    }
}

static void *load(void *unused)
{
    static const char name[] = "CROSSrsdpg128fast";
    OSSL_LIB_CTX *library = OSSL_LIB_CTX_new();

    (void)pthread_barrier_wait(&together);

    OSSL_PROVIDER *cross = OSSL_PROVIDER_load(library, "cross");
    OSSL_PROVIDER *standard = OSSL_PROVIDER_load(library, "default");
    require(cross != NULL && standard != NULL && ERR_peek_error() == 0);

    /* A lost race must not leave the OID under another name, or without its signature entry. */
    EVP_PKEY *key = EVP_PKEY_Q_keygen(library, NULL, name);
    require(key != NULL && OBJ_find_sigid_algs(OBJ_sn2nid(name), NULL, NULL));
    EVP_PKEY_free(key);
    require(OSSL_PROVIDER_unload(cross) && OSSL_PROVIDER_unload(standard));
    OSSL_LIB_CTX_free(library);
    return unused;
}

static void race(void)
{
    pthread_t threads[THREADS];

    require(pthread_barrier_init(&together, NULL, THREADS) == 0);
    for (size_t index = 0; index < THREADS; index++)
        require(pthread_create(&threads[index], NULL, load, NULL) == 0);
    for (size_t index = 0; index < THREADS; index++)
        require(pthread_join(threads[index], NULL) == 0);
}

static const char *parameter(const OSSL_PROVIDER *provider, const char *name)
{
    char *value = NULL;
    OSSL_PARAM request[] = {OSSL_PARAM_utf8_ptr(name, (void *)&value, 0), OSSL_PARAM_END};

    require(OSSL_PARAM_locate_const(OSSL_PROVIDER_gettable_params(provider), name) != NULL);
    require(OSSL_PROVIDER_get_params(provider, request) && value != NULL);
    return value;
}

static void print_settings(void)
{
    require(OPENSSL_init_crypto(OPENSSL_INIT_LOAD_CONFIG, NULL));

    OSSL_PROVIDER *provider = OSSL_PROVIDER_load(NULL, "cross");
    require(provider != NULL);

    char *names = OPENSSL_strdup(parameter(provider, "settings"));
    for (const char *name = strtok(names, " "); name != NULL; name = strtok(NULL, " "))
        printf("%s=%s\n", name, parameter(provider, name));
    OPENSSL_free(names);
}

int main(int argc, char **argv)
{
    require(argc == 2);
    if (strcmp(argv[1], "race") == 0)
        race();
    else
        print_settings();
    return EXIT_SUCCESS;
}
