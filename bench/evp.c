/* Signatures through OpenSSL's EVP interface. */
#include <fcntl.h>
#include <limits.h>
#include <openssl/evp.h>
#include <openssl/provider.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "bench.h"

bool evp_sign(OSSL_LIB_CTX *library, const char *properties, EVP_PKEY *key, uint8_t *signature,
              size_t *length)
{
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    const bool done =
        context && key &&
        EVP_DigestSignInit_ex(context, NULL, NULL, library, properties, key, NULL) == 1 &&
        EVP_DigestSign(context, signature, length, bench_message, MESSAGE_BYTES) == 1;
    EVP_MD_CTX_free(context);
    return done;
}

bool evp_verify(OSSL_LIB_CTX *library, const char *properties, EVP_PKEY *key,
                const uint8_t *signature, size_t length)
{
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    const bool done =
        context && key &&
        EVP_DigestVerifyInit_ex(context, NULL, NULL, library, properties, key, NULL) == 1 &&
        EVP_DigestVerify(context, signature, length, bench_message, MESSAGE_BYTES) == 1;
    EVP_MD_CTX_free(context);
    return done;
}

/* A module reads CROSS_BACKEND once, and a file loads once, so each back end needs its own file.
 * The descriptor stays open, which keeps its path apart from those of later copies. */
static int copy_into_memory(const char *module)
{
    const int original = open(module, O_RDONLY | O_CLOEXEC);
    const int copy = memfd_create("cross.so", MFD_CLOEXEC);
    if (original < 0 || copy < 0)
        fail("cannot read the provider", module);
    for (ssize_t sent; (sent = sendfile(copy, original, NULL, 1 << 30)) != 0;) {
        if (sent < 0)
            fail("cannot copy the provider", module);
    }
    close(original);
    return copy;
}

static bool reports(const OSSL_PROVIDER *provider, const char *name, const char *value)
{
    char *found = NULL;
    OSSL_PARAM request[] = {OSSL_PARAM_utf8_ptr(name, &found, 0), OSSL_PARAM_END};
    return OSSL_PROVIDER_get_params(provider, request) == 1 && found && strcmp(found, value) == 0;
}

OSSL_LIB_CTX *evp_load(const char *module, const char *backend, const char *threads)
{
    char built[PATH_MAX];
    if (module == NULL) {
        const char *folder = getenv("OPENSSL_MODULES");
        if (folder == NULL)
            fail("cannot find the provider", "OPENSSL_MODULES is not set; run `. build/env.sh`");
        (void)snprintf(built, sizeof built, "%s/cross.so", folder);
        module = built;
    }
    char path[32];
    (void)snprintf(path, sizeof path, "/proc/self/fd/%d", copy_into_memory(module));

    OSSL_PARAM settings[] = {OSSL_PARAM_END, OSSL_PARAM_END};
    if (threads != NULL)
        settings[0] = OSSL_PARAM_construct_utf8_string("threads", (char *)threads, 0);
    select_backend(backend);
    OSSL_LIB_CTX *library = OSSL_LIB_CTX_new();
    const OSSL_PROVIDER *provider = NULL;
    if (library != NULL && OSSL_PROVIDER_load(library, "default") != NULL)
        provider = OSSL_PROVIDER_load_ex(library, path, settings);
    if (provider == NULL)
        fail("cannot load the provider", module);
    if (!reports(provider, "backend", backend))
        fail("the provider ignored the choice of back end", backend);
    if (threads != NULL && !reports(provider, "threads", threads))
        fail("the provider ignored the number of threads", threads);
    return library;
}
