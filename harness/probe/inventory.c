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

/* Writes the comma before every element of an array but the first. */
static void separate(bool *first)
{
    put(stdout, "%s", *first ? "" : ",");
    *first = false;
}

static const char *parameter_of(const OSSL_PROVIDER *provider, const char *name)
{
    const char *value = NULL;
    OSSL_PARAM request[] = {OSSL_PARAM_utf8_ptr(name, &value, 0), OSSL_PARAM_END};
    OSSL_PROVIDER_get_params(provider, request);
    return value;
}

/* The value in force of each setting, or null from a provider that does not list them. */
static void put_settings(const OSSL_PROVIDER *provider)
{
    const char *listed = parameter_of(provider, "settings");
    put(stdout, ",\"settings\":%s", listed != NULL ? "{" : "null");
    if (listed == NULL)
        return;
    char *names = allocated(strdup(listed));
    char *rest = NULL;
    bool first = true;
    for (char *name = strtok_r(names, " ", &rest); name != NULL;
         name = strtok_r(NULL, " ", &rest)) {
        separate(&first);
        put_string(stdout, name);
        put(stdout, ":");
        put_string(stdout, parameter_of(provider, name));
    }
    put(stdout, "}");
    free(names);
}

static int put_provider(OSSL_PROVIDER *provider, void *first)
{
    const char *version = "";
    const char *build = "";
    OSSL_PARAM request[] = {
        OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_VERSION, &version, 0),
        OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_BUILDINFO, &build, 0),
        OSSL_PARAM_END,
    };
    OSSL_PROVIDER_get_params(provider, request);
    separate(first);
    put(stdout, "{\"name\":");
    put_string(stdout, OSSL_PROVIDER_get0_name(provider));
    put_field(stdout, "version", version);
    put_field(stdout, "build", build);
    put_settings(provider);
    put(stdout, "}");
    return 1;
}

static void put_if_signs(EVP_KEYMGMT *manager, void *first)
{
    const char *name = EVP_KEYMGMT_get0_name(manager);
    EVP_SIGNATURE *signature = EVP_SIGNATURE_fetch(NULL, name, NULL);
    if (signature == NULL)
        return;
    EVP_SIGNATURE_free(signature);
    separate(first);
    put(stdout, "{\"name\":");
    put_string(stdout, name);
    put_field(stdout, "provider", OSSL_PROVIDER_get0_name(EVP_KEYMGMT_get0_provider(manager)));
    put(stdout, "}");
}

static void put_groups(SSL_CTX *context)
{
    STACK_OF(OPENSSL_CSTRING) *names = sk_OPENSSL_CSTRING_new_null();
    if (names == NULL || SSL_CTX_get0_implemented_groups(context, 0, names) != 1)
        die("cannot list the groups");
    bool first = true;
    for (int i = 0; i < sk_OPENSSL_CSTRING_num(names); i++) {
        separate(&first);
        put_string(stdout, sk_OPENSSL_CSTRING_value(names, i));
    }
    sk_OPENSSL_CSTRING_free(names);
}

static void put_compressions(SSL_CTX *context)
{
    bool first = true;
    for (int algorithm = TLSEXT_comp_cert_zlib; algorithm < TLSEXT_comp_cert_limit; algorithm++) {
        if (SSL_CTX_set1_cert_comp_preference(context, &algorithm, 1) == 1) {
            separate(&first);
            put_string(stdout, compression_name(algorithm));
        }
    }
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
    unsigned char value[EVP_MAX_MD_SIZE];
    EVP_MD_CTX *digest = EVP_MD_CTX_new();
    if (digest == NULL || EVP_DigestInit(digest, EVP_sha256()) != 1 ||
        dl_iterate_phdr(digest_object, digest) != 0 || EVP_DigestFinal(digest, value, NULL) != 1)
        die("cannot digest the build");
    EVP_MD_CTX_free(digest);
    for (int i = 0; i < 8; i++)
        put(stdout, "%02x", value[i]);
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
    put(stdout, "{\"openssl\":");
    put_string(stdout, OpenSSL_version(OPENSSL_VERSION));
    put(stdout, ",\"build\":\"");
    put_build();
    put(stdout, "\",\"providers\":[");
    OSSL_PROVIDER_do_all(NULL, put_provider, &(bool){true});
    put(stdout, "],\"signers\":[");
    EVP_KEYMGMT_do_all_provided(NULL, put_if_signs, &(bool){true});
    put(stdout, "],\"groups\":[");
    put_groups(context);
    put(stdout, "],\"compressions\":[");
    put_compressions(context);
    put(stdout, "]");
    end_line();
    SSL_CTX_free(context);
    return EXIT_SUCCESS;
}
