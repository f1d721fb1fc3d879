/* The settings that the harness writes for a scheme. */
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include <openssl/x509.h>

#include "scheme.h"

enum { MAX_PUBLIC_BYTES = 16 << 20, MAX_SECRET_BYTES = 64 << 20 };

struct settings {
    const struct scheme *scheme;
    OSSL_FUNC_core_get_params_fn *get_params;
};

/* OpenSSL drops the errors of a provider that fails to load. */
static bool complain(const struct scheme *scheme, const char *subject, const char *fault)
{
    (void)fprintf(stderr, "plug-in scheme %s: %s: %s\n", scheme->name != NULL ? scheme->name : "",
                  subject, fault);
    return false;
}

static const char *text_of(const struct settings *settings, const char *key)
{
    const char *text = NULL;
    OSSL_PARAM request[] = {OSSL_PARAM_utf8_ptr(key, &text, 0), OSSL_PARAM_END};
    settings->get_params(settings->scheme->core, request);
    return text;
}

static bool read_text(const struct settings *settings, const char *key, char **copy)
{
    *copy = OPENSSL_strdup(text_of(settings, key));
    return *copy != NULL || complain(settings->scheme, key, "the setting is missing");
}

static bool read_number(const struct settings *settings, const char *key, size_t least, size_t most,
                        size_t *number)
{
    const char *text = text_of(settings, key);
    char *end = NULL;
    if (text == NULL)
        return complain(settings->scheme, key, "the setting is missing");
    *number = strtoull(text, &end, 10);
    return (end != text && *end == '\0' && *number >= least && *number <= most) ||
           complain(settings->scheme, key, "the setting is out of range");
}

static bool encode_identifier(struct scheme *scheme)
{
    X509_ALGOR *identifier = X509_ALGOR_new();
    ASN1_OBJECT *oid = OBJ_txt2obj(scheme->oid, 1);
    unsigned char *out = scheme->identifier;
    if (identifier != NULL && oid != NULL && X509_ALGOR_set0(identifier, oid, V_ASN1_UNDEF, NULL)) {
        oid = NULL;
        const int size = i2d_X509_ALGOR(identifier, NULL);
        if (size > 0 && size <= MAX_IDENTIFIER_BYTES)
            scheme->identifier_size = (size_t)i2d_X509_ALGOR(identifier, &out);
    }
    ASN1_OBJECT_free(oid);
    X509_ALGOR_free(identifier);
    return scheme->identifier_size > 0 || complain(scheme, "oid", "the setting is no OID");
}

/* OpenSSL loads a module privately, and a library must be able to find randombytes in this one. */
static void share_symbols(void)
{
    Dl_info self;
    if (dladdr(KEY_MANAGER, &self) != 0)
        dlopen(self.dli_fname, RTLD_NOW | RTLD_NOLOAD | RTLD_GLOBAL);
}

static bool read_library(const struct settings *settings, struct scheme *scheme, const char *path)
{
    char fault[LIBRARY_FAULT_BYTES];
    size_t follows = 0;
    if (!read_number(settings, "secret_key", 1, MAX_SECRET_BYTES, &scheme->secret_size) ||
        !read_number(settings, "margin", 0, scheme->signature_size, &scheme->library.margin) ||
        !read_number(settings, "margin_follows", 0, 1, &follows))
        return false;
    scheme->has_library = true;
    scheme->library.margin_follows = follows;
    share_symbols();
    return library_load(&scheme->library, path, fault) || complain(scheme, path, fault);
}

bool read_settings(struct scheme *scheme, OSSL_FUNC_core_get_params_fn *get_params)
{
    const struct settings settings = {scheme, get_params};
    size_t code_point = 0;
    if (!read_text(&settings, "algorithm", &scheme->name) ||
        !read_text(&settings, "oid", &scheme->oid) || !encode_identifier(scheme) ||
        !read_number(&settings, "code_point", 0, UINT16_MAX, &code_point) ||
        !read_number(&settings, "public_key", 1, MAX_PUBLIC_BYTES, &scheme->public_size) ||
        !read_number(&settings, "signature", 1, MAX_PUBLIC_BYTES, &scheme->signature_size))
        return false;
    scheme->code_point = (unsigned)code_point;
    const char *path = text_of(&settings, "library");
    if (path != NULL)
        return read_library(&settings, scheme, path);
    return read_number(&settings, "sign_ns", 0, INT64_MAX / 2, &scheme->sign_ns) &&
           read_number(&settings, "verify_ns", 0, INT64_MAX / 2, &scheme->verify_ns);
}
