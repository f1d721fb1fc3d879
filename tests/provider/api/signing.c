#include "support.h"

#include <openssl/sha.h>
#include <openssl/x509.h>
#include <stdlib.h>

enum way { DIGEST_WHOLE, DIGEST_PIECES, PKEY_WHOLE, MESSAGE_WHOLE, MESSAGE_PIECES, WAY_COUNT };

typedef int message_init(EVP_PKEY_CTX *context, EVP_SIGNATURE *scheme, const OSSL_PARAM params[]);

static EVP_PKEY_CTX *begin(message_init *init, EVP_PKEY *key)
{
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(NULL, key, NULL);
    EVP_SIGNATURE *scheme = EVP_SIGNATURE_fetch(NULL, algorithm, NULL);

    CHECK(context != NULL && scheme != NULL && init(context, scheme, NULL) == 1);
    EVP_SIGNATURE_free(scheme);
    return context;
}

static struct blob signature_buffer(const EVP_PKEY *key)
{
    return new_blob((size_t)EVP_PKEY_get_size(key));
}

/* Frees the signature. */
static bool proves(EVP_PKEY *key, struct blob signature, struct blob message)
{
    bool valid = verifies(key, signature, message);

    free(signature.data);
    return valid;
}

static struct blob digest_final(EVP_MD_CTX *context, const EVP_PKEY *key)
{
    struct blob signature = signature_buffer(key);

    CHECK(EVP_DigestSignFinal(context, signature.data, &signature.length));
    return signature;
}

static struct blob message_final(EVP_PKEY_CTX *context, const EVP_PKEY *key)
{
    struct blob signature = signature_buffer(key);

    CHECK(EVP_PKEY_sign_message_final(context, signature.data, &signature.length) == 1);
    return signature;
}

static struct blob pkey_sign(EVP_PKEY_CTX *context, const EVP_PKEY *key, struct blob message)
{
    struct blob out = signature_buffer(key);

    CHECK(EVP_PKEY_sign(context, out.data, &out.length, message.data, message.length) == 1);
    return out;
}

static struct blob sign_by(enum way way, EVP_PKEY *key, struct blob message)
{
    if (way == DIGEST_WHOLE)
        return sign(key, message);

    EVP_MD_CTX *digest = EVP_MD_CTX_new();
    EVP_PKEY_CTX *context =
        begin(way == PKEY_WHOLE ? EVP_PKEY_sign_init_ex2 : EVP_PKEY_sign_message_init, key);
    CHECK(EVP_DigestSignInit(digest, NULL, NULL, NULL, key));
    for (size_t at = 0; at < message.length; at++)
        CHECK(way == MESSAGE_PIECES ? EVP_PKEY_sign_message_update(context, message.data + at, 1)
                                    : EVP_DigestSignUpdate(digest, message.data + at, 1));

    struct blob signature = way == DIGEST_PIECES    ? digest_final(digest, key)
                            : way == MESSAGE_PIECES ? message_final(context, key)
                                                    : pkey_sign(context, key, message);
    EVP_PKEY_CTX_free(context);
    EVP_MD_CTX_free(digest);
    return signature;
}

static bool verify_by(enum way way, EVP_PKEY *key, struct blob signature, struct blob message)
{
    if (way == DIGEST_WHOLE)
        return verifies(key, signature, message);

    EVP_MD_CTX *digest = EVP_MD_CTX_new();
    EVP_PKEY_CTX *context =
        begin(way == PKEY_WHOLE ? EVP_PKEY_verify_init_ex2 : EVP_PKEY_verify_message_init, key);
    CHECK(EVP_DigestVerifyInit(digest, NULL, NULL, NULL, key));
    CHECK(EVP_PKEY_CTX_set_signature(context, signature.data, signature.length));
    for (size_t at = 0; at < message.length; at++)
        CHECK(way == MESSAGE_PIECES ? EVP_PKEY_verify_message_update(context, message.data + at, 1)
                                    : EVP_DigestVerifyUpdate(digest, message.data + at, 1));

    int status =
        way == DIGEST_PIECES    ? EVP_DigestVerifyFinal(digest, signature.data, signature.length)
        : way == MESSAGE_PIECES ? EVP_PKEY_verify_message_final(context)
                                : EVP_PKEY_verify(context, signature.data, signature.length,
                                                  message.data, message.length);
    EVP_PKEY_CTX_free(context);
    EVP_MD_CTX_free(digest);
    return status == 1;
}

static void signs(EVP_PKEY *key)
{
    CHECK(signs_for(key, key));
}

static void every_way_agrees(EVP_PKEY *key)
{
    static uint8_t longer_than_a_block[300] = "start";
    const struct blob messages[] = {{NULL, 0}, {longer_than_a_block, sizeof longer_than_a_block}};

    for (size_t index = 0; index < 2; index++) {
        for (enum way signer = 0; signer < WAY_COUNT; signer++) {
            struct blob signature = sign_by(signer, key, messages[index]);

            for (enum way verifier = 0; verifier < WAY_COUNT; verifier++)
                CHECK(verify_by(verifier, key, signature, messages[index]));
            REFUSED(verify_by(signer, key, signature, messages[1 - index]), "does not verify");
            free(signature.data);
        }
    }
}

static void digest_signs_bare_hash(EVP_PKEY *key)
{
    uint8_t bytes[SHA256_DIGEST_LENGTH];
    struct blob hash = {SHA256((const uint8_t *)"abc", 3, bytes), sizeof bytes};
    struct blob out = signature_buffer(key);
    EVP_MD_CTX *digest = EVP_MD_CTX_new();
    EVP_PKEY_CTX *inner = NULL;
    EVP_PKEY_CTX *context = begin(EVP_PKEY_sign_init_ex2, key);

    CHECK(EVP_DigestSignInit_ex(digest, &inner, "SHA256", NULL, "provider!=none", key, NULL));
    CHECK(EVP_PKEY_CTX_set_signature_md(inner, EVP_sha256()) == 1);
    REFUSED(EVP_PKEY_CTX_set_signature_md(inner, EVP_sha512()), "only when the operation starts");
    CHECK(EVP_DigestSignUpdate(digest, "abc", 3) && proves(key, digest_final(digest, key), hash));
    CHECK(EVP_DigestSignInit(digest, NULL, NULL, NULL, NULL));
    CHECK(EVP_DigestSign(digest, out.data, &out.length, (const uint8_t *)"abc", 3));
    CHECK(verifies(key, out, hash));
    REFUSED(EVP_DigestSignInit(digest, NULL, EVP_shake256(), NULL, key), "no fixed length");

    CHECK(EVP_PKEY_CTX_set_signature_md(context, EVP_sha256()) == 1);
    CHECK(proves(key, pkey_sign(context, key, hash), hash));
    out.length = (size_t)EVP_PKEY_get_size(key);
    REFUSED(EVP_PKEY_sign(context, out.data, &out.length, bytes, 3), "3 bytes are not a");
    EVP_PKEY_CTX_free(context);
    EVP_MD_CTX_free(digest);
    free(out.data);
}

static void no_digest_in_certificates(EVP_PKEY *key)
{
    X509_REQ *request = X509_REQ_new();

    CHECK(X509_REQ_set_version(request, X509_REQ_VERSION_1) && X509_REQ_set_pubkey(request, key));
    REFUSED(X509_REQ_sign(request, key, EVP_sha256()), "without a digest");
    CHECK(X509_REQ_sign(request, key, NULL) > 0 && X509_REQ_verify(request, key) == 1);
    X509_REQ_free(request);
}

static void context_reuse(EVP_PKEY *key)
{
    EVP_PKEY_CTX *context = begin(EVP_PKEY_sign_message_init, key);
    EVP_MD_CTX *digest = EVP_MD_CTX_new();

    CHECK(proves(key, pkey_sign(context, key, TEXT("first")), TEXT("first")));
    CHECK(proves(key, pkey_sign(context, key, TEXT("second")), TEXT("second")));

    CHECK(EVP_DigestSignInit(digest, NULL, NULL, NULL, key));
    CHECK(EVP_DigestSignUpdate(digest, "a", 1) &&
          proves(key, digest_final(digest, key), TEXT("a")));
    CHECK(EVP_DigestSignUpdate(digest, "b", 1));
    CHECK(proves(key, digest_final(digest, key), TEXT("ab")));
    CHECK(EVP_DigestSignInit(digest, NULL, NULL, NULL, NULL));
    CHECK(EVP_DigestSignUpdate(digest, "c", 1));

    struct blob out = signature_buffer(key);
    CHECK(EVP_DigestSign(digest, out.data, &out.length, (const uint8_t *)"d", 1));
    CHECK(proves(key, out, TEXT("cd")));
    EVP_MD_CTX_free(digest);
    EVP_PKEY_CTX_free(context);
}

static void calls_out_of_order(EVP_PKEY *key)
{
    EVP_PKEY_CTX *signer = begin(EVP_PKEY_sign_message_init, key);
    EVP_PKEY_CTX *verifier = begin(EVP_PKEY_verify_message_init, key);
    struct blob out = signature_buffer(key);
    struct blob piece = TEXT("piece");
    size_t too_short = out.length - 1;

    CHECK(EVP_PKEY_sign_message_update(signer, piece.data, piece.length) == 1);
    REFUSED(EVP_PKEY_sign(signer, out.data, &out.length, piece.data, piece.length), "final call");
    REFUSED(EVP_PKEY_sign_message_final(signer, out.data, &too_short), "the signature needs");
    CHECK(proves(key, message_final(signer, key), piece));
    REFUSED(EVP_PKEY_sign_message_final(signer, out.data, &out.length), "has ended");
    REFUSED(EVP_PKEY_sign_message_update(signer, piece.data, piece.length), "has ended");
    REFUSED(EVP_PKEY_verify_message_final(verifier), "no signature");
    free(out.data);
    EVP_PKEY_CTX_free(verifier);
    EVP_PKEY_CTX_free(signer);
}

static void copies_are_independent(EVP_PKEY *key)
{
    struct blob signature = sign(key, TEXT("ab"));
    EVP_PKEY_CTX *original = begin(EVP_PKEY_verify_message_init, key);

    CHECK(EVP_PKEY_CTX_set_signature(original, signature.data, signature.length));
    CHECK(EVP_PKEY_verify_message_update(original, (const uint8_t *)"a", 1) == 1);
    free(signature.data);

    EVP_PKEY_CTX *copy = EVP_PKEY_CTX_dup(original);
    CHECK(copy != NULL && EVP_PKEY_verify_message_update(original, (const uint8_t *)"x", 1) == 1);
    REFUSED(EVP_PKEY_verify_message_final(original), "does not verify");
    CHECK(EVP_PKEY_CTX_set_signature(original, (const uint8_t *)"other", 5));
    EVP_PKEY_CTX_free(original);
    CHECK(EVP_PKEY_verify_message_update(copy, (const uint8_t *)"b", 1) == 1);
    CHECK(EVP_PKEY_verify_message_final(copy) == 1);
    EVP_PKEY_CTX_free(copy);
}

static void unsupported_options(EVP_PKEY *key)
{
    EVP_MD_CTX *digest = EVP_MD_CTX_new();
    int yes = 1;
    OSSL_PARAM *text = PARAMS(OCTETS(OSSL_SIGNATURE_PARAM_CONTEXT_STRING, TEXT("context")));
    OSSL_PARAM *empty = PARAMS(OCTETS(OSSL_SIGNATURE_PARAM_CONTEXT_STRING, TEXT("")));
    OSSL_PARAM *fixed = PARAMS(OSSL_PARAM_int(OSSL_SIGNATURE_PARAM_DETERMINISTIC, &yes));

    REFUSED(EVP_DigestSignInit_ex(digest, NULL, NULL, NULL, NULL, key, text), "context string");
    REFUSED(EVP_DigestVerifyInit_ex(digest, NULL, NULL, NULL, NULL, key, text), "context string");
    REFUSED(EVP_DigestSignInit_ex(digest, NULL, NULL, NULL, NULL, key, fixed), "deterministic");
    CHECK(EVP_DigestSignInit_ex(digest, NULL, NULL, NULL, NULL, key, empty));

    /* OpenSSL keeps the context of a failed init if a digest was named. It must not sign. */
    REFUSED(EVP_DigestSignInit_ex(digest, NULL, "SHA256", NULL, NULL, key, text), "context string");
    REFUSED(EVP_DigestSignUpdate(digest, "a", 1), "has ended");
    EVP_MD_CTX_free(digest);
}

/* At each kind of start, and afterwards. The signature must be the plain one. */
static void accepts(EVP_PKEY *key, const OSSL_PARAM params[])
{
    EVP_MD_CTX *digest = EVP_MD_CTX_new();
    EVP_SIGNATURE *scheme = EVP_SIGNATURE_fetch(NULL, algorithm, NULL);
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(NULL, key, NULL);

    CHECK(EVP_DigestVerifyInit_ex(digest, NULL, NULL, NULL, NULL, key, params) == 1);
    CHECK(EVP_DigestSignInit_ex(digest, NULL, NULL, NULL, NULL, key, params) == 1);
    CHECK(proves(key, digest_final(digest, key), TEXT("")));
    CHECK(EVP_PKEY_verify_init_ex(context, params) == 1);
    CHECK(EVP_PKEY_sign_init_ex(context, params) == 1);
    CHECK(EVP_PKEY_verify_message_init(context, scheme, params) == 1);
    CHECK(EVP_PKEY_sign_message_init(context, scheme, params) == 1);
    CHECK(EVP_PKEY_CTX_set_params(context, params) == 1);
    CHECK(proves(key, pkey_sign(context, key, TEXT("message")), TEXT("message")));
    EVP_PKEY_CTX_free(context);
    EVP_SIGNATURE_free(scheme);
    EVP_MD_CTX_free(digest);
}

static void only_options_that_matter_are_refused(EVP_PKEY *key)
{
    int zero = 0;
    int one = 1;
    const OSSL_PARAM *refused =
        PARAMS(OSSL_PARAM_int("mu", &one), OSSL_PARAM_int("nonce-type", &one),
               OSSL_PARAM_int("message-encoding", &zero), OCTETS("test-entropy", TEXT("fixed")),
               OSSL_PARAM_utf8_string("deterministic", "0", 1),
               OSSL_PARAM_utf8_string("instance", "Ed25519ph", 9));
    EVP_PKEY_CTX *context = begin(EVP_PKEY_sign_message_init, key);

    accepts(key, PARAMS(OSSL_PARAM_int("tls-version", &one),
                        OSSL_PARAM_utf8_string("properties", "?fips=no", 8),
                        OCTETS("of-a-later-release", TEXT("value"))));
    accepts(key, PARAMS(OSSL_PARAM_int("deterministic", &zero), OSSL_PARAM_int("mu", &zero),
                        OSSL_PARAM_int("message-encoding", &one)));
    for (const OSSL_PARAM *param = refused; param->key != NULL; param++)
        REFUSED(
            EVP_PKEY_CTX_set_params(context, PARAMS(OSSL_PARAM_int("tls-version", &one), *param)),
            param->key);
    EVP_PKEY_CTX_free(context);
}

static void wrong_signature_lengths(EVP_PKEY *key)
{
    struct blob good = sign(key, TEXT("message"));
    const size_t lengths[] = {0, 1, good.length - 1, good.length + 1};

    for (size_t index = 0; index < 4; index++) {
        struct blob bad = new_blob(lengths[index]);

        memcpy(bad.data, good.data, bad.length < good.length ? bad.length : good.length);
        for (enum way way = 0; way < WAY_COUNT; way++)
            REFUSED(verify_by(way, key, bad, TEXT("message")), "the signature ");
        free(bad.data);
    }
    free(good.data);
}

/* The engine's own tests change every byte; this shows that its verdict reaches the caller. */
static void changed_signatures(EVP_PKEY *key)
{
    enum { PLACES = 8 };
    struct blob signature = sign(key, TEXT("message"));

    for (size_t place = 0; place <= PLACES; place++) {
        uint8_t *byte = signature.data + place * (signature.length - 1) / PLACES;

        *byte ^= 0x80;
        REFUSED(verifies(key, signature, TEXT("message")), "does not verify");
        *byte ^= 0x80;
    }
    CHECK(proves(key, signature, TEXT("message")));
}

const struct test_case signing_cases[] = {
    {"signs", signs},
    {"every_way_agrees", every_way_agrees},
    {"digest_signs_bare_hash", digest_signs_bare_hash},
    {"no_digest_in_certificates", no_digest_in_certificates},
    {"context_reuse", context_reuse},
    {"calls_out_of_order", calls_out_of_order},
    {"copies_are_independent", copies_are_independent},
    {"unsupported_options", unsupported_options},
    {"only_options_that_matter_are_refused", only_options_that_matter_are_refused},
    {"wrong_signature_lengths", wrong_signature_lengths},
    {"changed_signatures", changed_signatures},
    {NULL, NULL},
};
