/* What this OpenSSL and its providers offer, as one JSON line. */
#include <link.h>
#include <stdlib.h>
#include <string.h>

#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/provider.h>

#include "output.h"
#include "tls.h"

/* The `value` given stands if the provider has none. */
static const char *parameter_of(const OSSL_PROVIDER *provider, const char *name, const char *value)
{
    OSSL_PARAM request[] = {OSSL_PARAM_utf8_ptr(name, &value, 0), OSSL_PARAM_END};
    OSSL_PROVIDER_get_params(provider, request);
    return value;
}

/* The value in force of each setting. Not every provider lists them. */
static void put_settings(const OSSL_PROVIDER *provider)
{
    char *names = allocated(strdup(parameter_of(provider, "settings", "")));
    open_object("settings");
    for (char *rest = names, *name; (name = strtok_r(rest, " ", &rest)) != NULL;)
        put_text(name, parameter_of(provider, name, NULL));
    close_object();
    free(names);
}

static int put_provider(OSSL_PROVIDER *provider, void *unused)
{
    (void)unused;
    open_object(NULL);
    put_text("name", OSSL_PROVIDER_get0_name(provider));
    put_text("version", parameter_of(provider, OSSL_PROV_PARAM_VERSION, ""));
    put_text("build", parameter_of(provider, OSSL_PROV_PARAM_BUILDINFO, ""));
    put_settings(provider);
    close_object();
    return 1;
}

static void put_if_signs(EVP_KEYMGMT *manager, void *unused)
{
    (void)unused;
    const char *name = EVP_KEYMGMT_get0_name(manager);
    EVP_SIGNATURE *signature = EVP_SIGNATURE_fetch(NULL, name, NULL);
    if (signature == NULL)
        return;
    EVP_SIGNATURE_free(signature);
    open_object(NULL);
    put_text("name", name);
    put_text("provider", OSSL_PROVIDER_get0_name(EVP_KEYMGMT_get0_provider(manager)));
    close_object();
}

static void put_groups(SSL_CTX *context)
{
    STACK_OF(OPENSSL_CSTRING) *names = sk_OPENSSL_CSTRING_new_null();
    if (names == NULL || SSL_CTX_get0_implemented_groups(context, 0, names) != 1)
        die("cannot list the groups");
    open_list("groups");
    for (int i = 0; i < sk_OPENSSL_CSTRING_num(names); i++)
        put_text(NULL, sk_OPENSSL_CSTRING_value(names, i));
    close_list();
    sk_OPENSSL_CSTRING_free(names);
}

static void put_compressions(SSL_CTX *context)
{
    open_list("compressions");
    for (int algorithm = TLSEXT_comp_cert_zlib; algorithm < TLSEXT_comp_cert_limit; algorithm++)
        if (SSL_CTX_set1_cert_comp_preference(context, &algorithm, 1) == 1)
            put_text(NULL, compression_name(algorithm));
    close_list();
}

static int digest_object(struct dl_phdr_info *object, size_t size, void *digest)
{
    (void)size;
    /* The program itself has no name here, and the vDSO has no file. */
    FILE *file = fopen(object->dlpi_name[0] != '\0' ? object->dlpi_name : "/proc/self/exe", "rb");
    if (file == NULL)
        return 0;
    unsigned char block[16384];
    while (!feof(file) && !ferror(file))
        EVP_DigestUpdate(digest, block, fread(block, 1, sizeof block, file));
    (void)fclose(file);
    return 0;
}

/* A digest of all the code in this process, which tells one build from another. */
static void put_build(void)
{
    enum { BUILD_BYTES = 8 };
    unsigned char value[EVP_MAX_MD_SIZE];
    EVP_MD_CTX *digest = EVP_MD_CTX_new();
    if (digest == NULL || EVP_DigestInit(digest, EVP_sha256()) != 1 ||
        dl_iterate_phdr(digest_object, digest) != 0 || EVP_DigestFinal(digest, value, NULL) != 1)
        die("cannot digest the build");
    EVP_MD_CTX_free(digest);
    char text[2 * BUILD_BYTES + 1];
    for (int i = 0; i < BUILD_BYTES; i++)
        (void)snprintf(text + 2 * i, 3, "%02x", value[i]);
    put_text("build", text);
}

/* OpenSSL goes on without a provider that fails to load, so another's algorithms would be measured
 * under its name. It drops the cause too, which a second try brings back. */
static void require_provider(const char *name, const char *module)
{
    if (OSSL_PROVIDER_available(NULL, name))
        return;
    ERR_clear_error();
    if (OSSL_PROVIDER_try_load(NULL, module, 1) != NULL)
        die("the provider %s refused its settings", name);
    const char *cause = "";
    ERR_peek_error_data(&cause, NULL);
    die("cannot load the provider %s%s%s", name, cause[0] != '\0' ? ": " : "", cause);
}

int run_inventory(const struct options *options)
{
    SSL_CTX *context = new_context(TLS_client_method(), options);
    for (char **pair = options->operands; pair[0] != NULL && pair[1] != NULL; pair += 2)
        require_provider(pair[0], pair[1]);
    put_text("openssl", OpenSSL_version(OPENSSL_VERSION));
    put_build();
    open_list("providers");
    OSSL_PROVIDER_do_all(NULL, put_provider, NULL);
    close_list();
    open_list("signers");
    EVP_KEYMGMT_do_all_provided(NULL, put_if_signs, NULL);
    close_list();
    put_groups(context);
    put_compressions(context);
    end_line();
    SSL_CTX_free(context);
    return EXIT_SUCCESS;
}
