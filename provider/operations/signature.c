/* Signing and verifying, through each of OpenSSL's three families of calls. */
#include "core/provider.h"
#include "operations/context.h"
#include "scheme.h"

static int sign_init(void *context, void *key, const OSSL_PARAM params[])
{
    return context_start(context, FAMILY_PKEY, OSSL_KEYMGMT_SELECT_PRIVATE_KEY, key, NULL, params);
}

static int verify_init(void *context, void *key, const OSSL_PARAM params[])
{
    return context_start(context, FAMILY_PKEY, OSSL_KEYMGMT_SELECT_PUBLIC_KEY, key, NULL, params);
}

static int sign_message_init(void *context, void *key, const OSSL_PARAM params[])
{
    return context_start(context, FAMILY_MESSAGE, OSSL_KEYMGMT_SELECT_PRIVATE_KEY, key, NULL,
                         params);
}

static int verify_message_init(void *context, void *key, const OSSL_PARAM params[])
{
    return context_start(context, FAMILY_MESSAGE, OSSL_KEYMGMT_SELECT_PUBLIC_KEY, key, NULL,
                         params);
}

static int digest_sign_init(void *context, const char *digest, void *key, const OSSL_PARAM params[])
{
    return context_start(context, FAMILY_DIGEST, OSSL_KEYMGMT_SELECT_PRIVATE_KEY, key, digest,
                         params);
}

static int digest_verify_init(void *context, const char *digest, void *key,
                              const OSSL_PARAM params[])
{
    return context_start(context, FAMILY_DIGEST, OSSL_KEYMGMT_SELECT_PUBLIC_KEY, key, digest,
                         params);
}

static bool require_open(const struct context *context)
{
    return context->stage != STAGE_CLOSED ||
           FAIL(context->key->algorithm, PROV_R_UPDATE_CALL_OUT_OF_ORDER,
                "the operation has ended; initialise the context again");
}

#define FAIL_TWO_MESSAGES(context)                                                                 \
    FAIL((context)->key->algorithm, PROV_R_INVALID_DATA,                                           \
         "a message was given as well as \"" CROSS_PARAM_MESSAGE_SOURCE "\"")

static int update(void *opaque, const uint8_t *piece, size_t length)
{
    struct context *context = opaque;
    bool ok = require_open(context) &&
              (context->source.read == NULL || FAIL_TWO_MESSAGES(context)) &&
              message_add(&context->message, (struct bytes){piece, length});

    context->stage = ok ? STAGE_STREAMING : STAGE_CLOSED;
    return ok;
}

static bool finish(struct context *context, struct gathered *out)
{
    bool ok = require_open(context) && message_finish(&context->message, out);

    context->stage = STAGE_CLOSED;
    return ok;
}

/* Ends the operation, so that a second call cannot take the empty message for the source's. */
static bool gather_source(struct context *context, const struct bytes *whole, bool signing,
                          struct gathered *out)
{
    bool ok = require_open(context);

    if (ok && (context->stage == STAGE_STREAMING || (whole != NULL && whole->length != 0)))
        ok = FAIL_TWO_MESSAGES(context);
    if (ok && context->family == FAMILY_PKEY && context->digest != NULL)
        ok = FAIL(context->key->algorithm, PROV_R_DIGEST_NOT_ALLOWED,
                  "this call takes a finished hash; EVP_DigestSign hashes a source");
    context->stage = STAGE_CLOSED;
    return ok && message_from_source(&context->message, context->source, signing, out);
}

/* What the scheme is given for a one-shot call, or for a final one if `whole` is NULL. One-shot
 * calls without a digest to apply leave the context fresh, so each stands alone. */
static bool gather(struct context *context, const struct bytes *whole, bool signing,
                   struct gathered *out)
{
    const struct algorithm *algorithm = context->key->algorithm;
    const EVP_MD *digest = context->digest;

    if (context->source.read != NULL)
        return gather_source(context, whole, signing, out);
    if (whole == NULL)
        return finish(context, out);
    if (!require_open(context))
        return false;
    if (context->family == FAMILY_DIGEST && (digest != NULL || context->stage == STAGE_STREAMING))
        return update(context, whole->data, whole->length) && finish(context, out);
    if (context->stage == STAGE_STREAMING)
        return FAIL(algorithm, PROV_R_ONESHOT_CALL_OUT_OF_ORDER,
                    "a message in pieces must end with the final call");
    if (digest != NULL && whole->length != (size_t)EVP_MD_get_size(digest))
        return FAIL(algorithm, PROV_R_INVALID_DIGEST_LENGTH, "%zu bytes are not a %s hash",
                    whole->length, EVP_MD_get0_name(digest));
    if (!message_whole(context->key, context->options.given, *whole, out))
        return false;
    out->input.is_callers_hash = digest != NULL;
    return true;
}

static bool sign(struct context *context, uint8_t *signature, size_t *length, size_t room,
                 const struct bytes *whole)
{
    const struct algorithm *algorithm = context->key->algorithm;
    size_t needed = key_signature_bytes(context->key);
    struct gathered gathered;

    if (signature == NULL) {
        *length = needed;
        return algorithm->key_manager == NULL || /* OpenSSL's ML-DSA wants the key even for this */
               key_require(context->key, OSSL_KEYMGMT_SELECT_PRIVATE_KEY);
    }
    if (room < needed)
        return FAIL(algorithm, PROV_R_OUTPUT_BUFFER_TOO_SMALL,
                    "the signature needs %zu bytes, and the buffer has %zu", needed, room);
    return key_require(context->key, OSSL_KEYMGMT_SELECT_PRIVATE_KEY) &&
           gather(context, whole, true, &gathered) &&
           algorithm->scheme->sign(context->key, gathered.input, signature, length);
}

static bool verify(struct context *context, struct bytes signature, const struct bytes *whole)
{
    const struct algorithm *algorithm = context->key->algorithm;
    struct gathered gathered;

    if (!key_require(context->key, OSSL_KEYMGMT_SELECT_PUBLIC_KEY) ||
        !gather(context, whole, false, &gathered))
        return false;
    /* liboqs 0.13 reads a CROSS signature without looking at its length. */
    return algorithm_check_length(algorithm, PROV_R_INVALID_SIGNATURE_SIZE, "signature",
                                  signature.data != NULL ? signature.length : 0,
                                  algorithm->signature) &&
           algorithm->scheme->verify(context->key, gathered.input, signature);
}

static int sign_whole(void *context, uint8_t *signature, size_t *length, size_t room,
                      const uint8_t *message, size_t message_length)
{
    return sign(context, signature, length, room, &(struct bytes){message, message_length});
}

static int sign_final(void *context, uint8_t *signature, size_t *length, size_t room)
{
    return sign(context, signature, length, room, NULL);
}

static int verify_whole(void *context, const uint8_t *signature, size_t length,
                        const uint8_t *message, size_t message_length)
{
    return verify(context, (struct bytes){signature, length},
                  &(struct bytes){message, message_length});
}

static int digest_verify_final(void *context, const uint8_t *signature, size_t length)
{
    return verify(context, (struct bytes){signature, length}, NULL);
}

static int verify_message_final(void *opaque)
{
    struct context *context = opaque;

    if (context->signature.data == NULL)
        return FAIL(context->key->algorithm, PROV_R_FINAL_CALL_OUT_OF_ORDER,
                    "no signature to verify; call EVP_PKEY_CTX_set_signature first");
    return verify(context, BYTES_OF(context->signature), NULL);
}

/* A program may ask for the options before there is a key, so that function is told its row. */
#define ALGORITHM(...)                                                                             \
    static const OSSL_PARAM *OF_ROW(settable)(void *context, void *provider)                       \
    {                                                                                              \
        return context_settable_params(THIS_ROW(provider), context);                               \
    }                                                                                              \
    static const OSSL_DISPATCH OF_ROW(functions)[] = {                                             \
        FUNCTION(SIGNATURE_NEWCTX, context_new),                                                   \
        FUNCTION(SIGNATURE_DUPCTX, context_duplicate),                                             \
        FUNCTION(SIGNATURE_FREECTX, context_free),                                                 \
        FUNCTION(SIGNATURE_SET_CTX_PARAMS, context_set_params),                                    \
        FUNCTION(SIGNATURE_SETTABLE_CTX_PARAMS, OF_ROW(settable)),                                 \
        FUNCTION(SIGNATURE_GET_CTX_PARAMS, context_get_params),                                    \
        FUNCTION(SIGNATURE_GETTABLE_CTX_PARAMS, context_gettable_params),                          \
        FUNCTION(SIGNATURE_SIGN_INIT, sign_init),                                                  \
        FUNCTION(SIGNATURE_SIGN, sign_whole),                                                      \
        FUNCTION(SIGNATURE_VERIFY_INIT, verify_init),                                              \
        FUNCTION(SIGNATURE_VERIFY, verify_whole),                                                  \
        FUNCTION(SIGNATURE_SIGN_MESSAGE_INIT, sign_message_init),                                  \
        FUNCTION(SIGNATURE_SIGN_MESSAGE_UPDATE, update),                                           \
        FUNCTION(SIGNATURE_SIGN_MESSAGE_FINAL, sign_final),                                        \
        FUNCTION(SIGNATURE_VERIFY_MESSAGE_INIT, verify_message_init),                              \
        FUNCTION(SIGNATURE_VERIFY_MESSAGE_UPDATE, update),                                         \
        FUNCTION(SIGNATURE_VERIFY_MESSAGE_FINAL, verify_message_final),                            \
        FUNCTION(SIGNATURE_DIGEST_SIGN_INIT, digest_sign_init),                                    \
        FUNCTION(SIGNATURE_DIGEST_SIGN_UPDATE, update),                                            \
        FUNCTION(SIGNATURE_DIGEST_SIGN_FINAL, sign_final),                                         \
        FUNCTION(SIGNATURE_DIGEST_SIGN, sign_whole),                                               \
        FUNCTION(SIGNATURE_DIGEST_VERIFY_INIT, digest_verify_init),                                \
        FUNCTION(SIGNATURE_DIGEST_VERIFY_UPDATE, update),                                          \
        FUNCTION(SIGNATURE_DIGEST_VERIFY_FINAL, digest_verify_final),                              \
        FUNCTION(SIGNATURE_DIGEST_VERIFY, verify_whole),                                           \
        OSSL_DISPATCH_END,                                                                         \
    };
#include "algorithms.def"
#undef ALGORITHM

OSSL_ALGORITHM *signature_entries(const struct algorithm *algorithm, OSSL_ALGORITHM *next)
{
    static const OSSL_DISPATCH *const functions[ROW_COUNT] = {
#define ALGORITHM(...) OF_ROW(functions),
#include "algorithms.def"
#undef ALGORITHM
    };

    if (algorithm_signs(algorithm))
        *next++ = ENTRY(algorithm, "", functions[ROW_OF(algorithm)]);
    return next;
}
