#include "operations/context.h"

#include "core/error.h"
#include "core/provider.h"

#include <openssl/core_names.h>
#include <openssl/params.h>
#include <openssl/x509.h>
#include <string.h>

void context_free(void *opaque)
{
    struct context *context = opaque;

    message_clear(&context->message);
    key_free(context->key);
    options_clear(&context->options);
    EVP_MD_free(context->digest);
    OPENSSL_free(context->signature.data);
    OPENSSL_free(context->properties);
    OPENSSL_free(context);
}

void *context_new(void *provider, const char *properties)
{
    struct context *context = OPENSSL_zalloc(sizeof *context);

    (void)provider;
    if (context == NULL || properties == NULL)
        return context;
    context->properties = OPENSSL_strdup(properties);
    if (context->properties != NULL)
        return context;
    context_free(context);
    return NULL;
}

static bool keep_signature(struct context *context, struct bytes signature)
{
    OPENSSL_free(context->signature.data);
    context->signature.data = OPENSSL_malloc(signature.length + 1); /* an empty one is kept too */
    if (context->signature.data == NULL)
        return FAIL_MEMORY(context->key->algorithm);
    memcpy(context->signature.data, signature.data, signature.length);
    context->signature.length = signature.length;
    return true;
}

void *context_duplicate(void *opaque)
{
    const struct context *context = opaque;
    struct context *copy = context_new(NULL, context->properties);

    if (copy == NULL || context->key == NULL)
        return copy;
    copy->key = key_hold(context->key);
    copy->family = context->family;
    copy->stage = context->stage;
    copy->source = context->source;
    if (context->digest != NULL && EVP_MD_up_ref(context->digest))
        copy->digest = context->digest;
    if (copy->digest == context->digest &&
        message_copy(&copy->message, copy->options.given, &context->message) &&
        options_copy(&copy->options, context->key->algorithm, &context->options) &&
        (context->signature.data == NULL || keep_signature(copy, BYTES_OF(context->signature))))
        return copy;
    context_free(copy);
    return NULL;
}

static bool use_digest(struct context *context, const char *name)
{
    const struct algorithm *algorithm = context->key->algorithm;

    EVP_MD_free(context->digest);
    context->digest = NULL;
    if (name == NULL || *name == '\0')
        return true;
    if (algorithm->scheme->refuses_digest)
        return FAIL(algorithm,
                    algorithm->key_manager != NULL ? PROV_R_INVALID_DIGEST
                                                   : PROV_R_DIGEST_NOT_ALLOWED,
                    "the scheme signs the message itself; leave out the digest %s", name);

    EVP_MD *digest = EVP_MD_fetch(algorithm->provider->library, name, context->properties);
    if (digest == NULL)
        return FAIL(algorithm, PROV_R_INVALID_DIGEST, "the digest %s is not available", name);
    if (EVP_MD_get_size(digest) <= 0 || EVP_MD_get_size(digest) > EVP_MAX_MD_SIZE) {
        EVP_MD_free(digest);
        return FAIL(algorithm, PROV_R_INVALID_DIGEST, "the digest %s has no fixed length", name);
    }
    context->digest = digest;
    return true;
}

static bool set_digest(struct context *context, const OSSL_PARAM *param)
{
    const struct algorithm *algorithm = context->key->algorithm;
    const char *name = NULL;

    if (!OSSL_PARAM_get_utf8_string_ptr(param, &name) || name == NULL)
        return FAIL(algorithm, PROV_R_INVALID_DIGEST, "\"%s\" must be a name", param->key);
    if (context->family == FAMILY_PKEY)
        return use_digest(context, name);
    if (context->digest != NULL ? EVP_MD_is_a(context->digest, name) : *name == '\0')
        return true;
    return FAIL(algorithm, PROV_R_DIGEST_NOT_ALLOWED,
                "the digest %s can be chosen only when the operation starts", name);
}

static bool set_source(struct context *context, const OSSL_PARAM *param)
{
    cross_message_source source = {NULL, NULL};

    if (param->data_type == OSSL_PARAM_OCTET_STRING && param->data != NULL &&
        param->data_size == sizeof source)
        memcpy(&source, param->data, sizeof source);
    if (source.read == NULL)
        return FAIL(context->key->algorithm, PROV_R_FAILED_TO_GET_PARAMETER,
                    "\"%s\" must be a cross_message_source", param->key);
    context->source = source;
    return true;
}

/* OSSL_PARAM(3) asks that unknown parameters be ignored. These are OpenSSL's that would change a
 * signature, so a scheme that lacks one refuses it, unless its value asks for what is done anyway.
 */
static bool would_change_signature(const OSSL_PARAM *param)
{
    enum { NO_VALUE = -1 };
    static const struct {
        const char *name;
        int usual;
    } options[] = {
        {"additional-random", NO_VALUE},
        {"deterministic", 0},
        {"distid", NO_VALUE},
        {"instance", NO_VALUE},
        {"kat", 0},
        {"message-encoding", 1},
        {"mgf1-digest", NO_VALUE},
        {"mu", 0},
        {"nonce-type", 0},
        {"pad-mode", NO_VALUE},
        {"saltlen", NO_VALUE},
        {"test-entropy", NO_VALUE},
    };
    int value = 0;

    for (size_t index = 0; index < sizeof options / sizeof *options; index++)
        if (strcmp(param->key, options[index].name) == 0)
            return options[index].usual == NO_VALUE || !OSSL_PARAM_get_int(param, &value) ||
                   value != options[index].usual;
    return false;
}

static bool set_param(struct context *context, const OSSL_PARAM *param)
{
    const struct algorithm *algorithm = context->key->algorithm;
    const OSSL_PARAM *own =
        OSSL_PARAM_locate_const(algorithm->scheme->signature_options, param->key);
    const struct digester *digester = algorithm->scheme->digester;
    const bool stands_in = algorithm->scheme->stands_in;
    struct bytes value;

    /* The scheme would never see a value that came after its digester had started without it. */
    if (own != NULL && context->stage == STAGE_STREAMING && digester != NULL &&
        digester->suits != NULL)
        return FAIL(algorithm, PROV_R_UPDATE_CALL_OUT_OF_ORDER,
                    "\"%s\" must be set before the message's first piece", param->key);
    if (own != NULL)
        return options_set(&context->options, algorithm, own, param);
    /* After EVP_PKEY_sign_init, which OpenSSL lacks, a digest says that the input is a hash. */
    if (strcmp(param->key, OSSL_SIGNATURE_PARAM_DIGEST) == 0)
        return (stands_in && context->family != FAMILY_PKEY) || set_digest(context, param);
    if (strcmp(param->key, CROSS_PARAM_MESSAGE_SOURCE) == 0)
        return set_source(context, param);
    if (strcmp(param->key, OSSL_SIGNATURE_PARAM_SIGNATURE) == 0)
        return bytes_from_param(algorithm, param, &value) && keep_signature(context, value);
    if (strcmp(param->key, OSSL_SIGNATURE_PARAM_CONTEXT_STRING) == 0)
        return param->data_size == 0 ||
               FAIL(algorithm, PROV_R_NOT_SUPPORTED, "the scheme has no context string");
    return stands_in || !would_change_signature(param) || FAIL_OPTION(algorithm, param);
}

int context_set_params(void *opaque, const OSSL_PARAM params[])
{
    for (const OSSL_PARAM *param = params; param != NULL && param->key != NULL; param++)
        if (!param_is_repeat(params, param) && !set_param(opaque, param))
            return 0;
    return 1;
}

const OSSL_PARAM *context_settable_params(const struct algorithm *algorithm,
                                          struct context *context)
{
    static const OSSL_PARAM settable[] = {
        OSSL_PARAM_utf8_string(OSSL_SIGNATURE_PARAM_DIGEST, NULL, 0), /* must come first */
        OSSL_PARAM_octet_string(OSSL_SIGNATURE_PARAM_SIGNATURE, NULL, 0),
        OSSL_PARAM_octet_string(OSSL_SIGNATURE_PARAM_CONTEXT_STRING, NULL, 0), /* if empty */
        OSSL_PARAM_octet_string(CROSS_PARAM_MESSAGE_SOURCE, NULL, 0),
        OSSL_PARAM_END,
    };

    return options_settable(context != NULL ? &context->options : NULL,
                            algorithm->scheme->stands_in ? settable + 1 : settable,
                            algorithm->scheme->signature_options);
}

static bool answer_identifier(const struct algorithm *algorithm, OSSL_PARAM *param)
{
    const X509_ALGOR identifier = {.algorithm = algorithm->oid}; /* with no parameters */
    uint8_t *der = NULL;
    int length = i2d_X509_ALGOR(&identifier, &der);
    bool ok = length > 0 && OSSL_PARAM_set_octet_string(param, der, (size_t)length);

    OPENSSL_free(der);
    return ok || FAIL(algorithm, PROV_R_FAILED_TO_SET_PARAMETER, "cannot return its identifier");
}

int context_get_params(void *opaque, OSSL_PARAM params[])
{
    const struct context *context = opaque;
    const struct algorithm *algorithm = context->key->algorithm;
    OSSL_PARAM *param = OSSL_PARAM_locate(params, OSSL_SIGNATURE_PARAM_ALGORITHM_ID);

    if (param == NULL)
        return 1;
    /* The OID tells a verifier that the bytes were signed unhashed, so it would reject these. */
    if (context->digest != NULL)
        return FAIL(algorithm, PROV_R_DIGEST_NOT_ALLOWED,
                    "certificates, CRLs and OCSP are signed without a digest; leave out %s",
                    EVP_MD_get0_name(context->digest));
    return answer_identifier(algorithm, param);
}

const OSSL_PARAM *context_gettable_params(void *context, void *provider)
{
    static const OSSL_PARAM gettable[] = {
        OSSL_PARAM_octet_string(OSSL_SIGNATURE_PARAM_ALGORITHM_ID, NULL, 0), OSSL_PARAM_END};

    (void)context;
    (void)provider;
    return gettable;
}

int context_start(struct context *context, enum family family, int half, struct key *key,
                  const char *digest, const OSSL_PARAM params[])
{
    context->stage = STAGE_CLOSED;
    context->family = family;
    /* Options are judged by one key's algorithm, and last until another key is given. */
    if (key != NULL) {
        message_clear(&context->message);
        key_replace(&context->key, key);
        options_clear(&context->options);
    }
    /* As in OpenSSL's ML-DSA, "mu" is of one operation only. */
    OSSL_PARAM *mu = OSSL_PARAM_locate(context->options.given, OSSL_SIGNATURE_PARAM_MU);
    if (mu != NULL)
        options_drop(&context->options, mu);
    OPENSSL_free(context->signature.data);
    context->signature.data = NULL;
    context->source.read = NULL;
    if (context->key == NULL)
        return 0;
    /* OpenSSL's own look at the key only when they use it, so a public key can ask for a size. */
    if ((!context->key->algorithm->scheme->stands_in && !key_require(context->key, half)) ||
        !use_digest(context, digest) ||
        !message_start(&context->message, context->key, context->options.given, context->digest) ||
        !context_set_params(context, params))
        return 0;
    context->stage = STAGE_FRESH;
    return 1;
}
