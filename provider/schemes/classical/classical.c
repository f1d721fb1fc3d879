#include "schemes/classical/classical.h"

#include "core/provider.h"
#include "schemes/classical/format.h"

#include <openssl/core_names.h>
#include <string.h>

enum { LONGEST_SIGNATURE = 512 };

/* clang-format off */
static const struct classical_kind kinds[] = {
    /* name             format           type       bits  PSS  public secret       signature */
    {"RSA2048-PSS",     &rsa_format,     "RSA",     2048, true,  270, {256, 1194}, {256, 256}},
    {"RSA2048-PKCS15",  &rsa_format,     "RSA",     2048, false, 270, {256, 1194}, {256, 256}},
    {"RSA3072-PSS",     &rsa_format,     "RSA",     3072, true,  398, {384, 1770}, {384, 384}},
    {"RSA3072-PKCS15",  &rsa_format,     "RSA",     3072, false, 398, {384, 1770}, {384, 384}},
    {"RSA4096-PSS",     &rsa_format,     "RSA",     4096, true,  526, {512, 2351}, {512, 512}},
    {"RSA4096-PKCS15",  &rsa_format,     "RSA",     4096, false, 526, {512, 2351}, {512, 512}},
    {"P-256",           &ec_format,      "EC",       256, false,  65, { 51,  121}, {  8,  72}},
    {"P-384",           &ec_format,      "EC",       384, false,  97, { 64,  167}, {  8, 104}},
    {"P-521",           &ec_format,      "EC",       521, false, 133, { 82,  223}, {  8, 139}},
    {"brainpoolP256r1", &ec_format,      "EC",       256, false,  65, { 52,  122}, {  8,  72}},
    {"brainpoolP384r1", &ec_format,      "EC",       384, false,  97, { 68,  171}, {  8, 104}},
    {"Ed25519",         &bare_format,    "ED25519",  256, false,  32, { 32,   32}, { 64,  64}},
    {"Ed448",           &bare_format,    "ED448",    456, false,  57, { 57,   57}, {114, 114}},
    /* For key exchange only. */
    {"brainpoolP512r1", &ec_format,      "EC",       512, false, 129, { 85,  221}, {  0,   0}},
    {"X25519",          &bare_format,    "X25519",   256, false,  32, { 32,   32}, {  0,   0}},
    {"X448",            &bare_format,    "X448",     448, false,  56, { 56,   56}, {  0,   0}},
};
/* clang-format on */

const struct classical_kind *classical_kind_named(const char *name)
{
    for (size_t index = 0; index < sizeof kinds / sizeof *kinds; index++)
        if (strcmp(kinds[index].name, name) == 0)
            return &kinds[index];
    return NULL;
}

#define FAIL_HALF(classical, reason, fault)                                                        \
    FAIL((classical)->algorithm, reason, "the %s half " fault, (classical)->kind->name)

static OSSL_LIB_CTX *library_of(const struct classical *classical)
{
    return classical->algorithm->provider->library;
}

EVP_PKEY *classical_generate(const struct classical *classical)
{
    EVP_PKEY *key = classical->kind->format->generate(library_of(classical), classical->kind);

    if (key == NULL)
        (void)FAIL_HALF(classical, PROV_R_FAILED_TO_GENERATE_KEY,
                        "cannot be made: is the default provider active too?");
    return key;
}

static EVP_PKEY *read_exactly(const struct classical *classical,
                              const struct classical_encoding *encoding, struct bytes encoded)
{
    EVP_PKEY *key = encoding->read(classical, encoded);
    struct buffer again = {NULL, 0};
    bool ok = key != NULL && encoding->write(classical, key, &again) &&
              again.length == encoded.length &&
              CRYPTO_memcmp(again.data, encoded.data, encoded.length) == 0;

    OPENSSL_clear_free(again.data, again.length);
    if (ok)
        return key;
    EVP_PKEY_free(key);
    (void)FAIL(classical->algorithm, PROV_R_INVALID_KEY, "the %s half is not %s",
               classical->kind->name, encoding->description);
    return NULL;
}

EVP_PKEY *classical_read_public(const struct classical *classical, struct bytes encoded)
{
    return read_exactly(classical, &classical->kind->format->public_key, encoded);
}

/* An RSA key carries its public numbers, and only using it shows that they fit the secret ones. */
static bool signs_for_its_public_key(const struct classical *classical, EVP_PKEY *key)
{
    const struct bytes trial = {(const uint8_t *)"pairwise consistency test", 25};
    uint8_t signature[LONGEST_SIGNATURE];
    size_t length = 0;
    bool ok = classical_sign(classical, key, trial, signature, &length) &&
              classical_verify(classical, key, trial, (struct bytes){signature, length});

    OPENSSL_cleanse(signature, sizeof signature);
    return ok || FAIL_HALF(classical, PROV_R_INVALID_KEY, "of the private key is damaged");
}

EVP_PKEY *classical_read_secret(const struct classical *classical, struct bytes encoded)
{
    const struct classical_format *format = classical->kind->format;
    struct classical as_given = *classical;

    /* RFC 5915 makes the point optional, and makers differ. It is all that the longer form adds. */
    as_given.secret_holds_public = encoded.length == classical->kind->secret_key.most;

    EVP_PKEY *key = read_exactly(&as_given, &format->secret_key, encoded);
    if (key == NULL || format != &rsa_format || signs_for_its_public_key(classical, key))
        return key;
    EVP_PKEY_free(key);
    return NULL;
}

bool classical_write_public(const struct classical *classical, const EVP_PKEY *key,
                            struct buffer *out)
{
    return classical->kind->format->public_key.write(classical, key, out) ||
           FAIL_MEMORY(classical->algorithm);
}

bool classical_write_secret(const struct classical *classical, const EVP_PKEY *key,
                            struct buffer *out)
{
    return classical->kind->format->secret_key.write(classical, key, out) ||
           FAIL_MEMORY(classical->algorithm);
}

bool classical_check(const struct classical *classical, EVP_PKEY *key)
{
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(library_of(classical), key, NULL);
    bool ok = context != NULL && EVP_PKEY_check(context) > 0;

    EVP_PKEY_CTX_free(context);
    return ok || FAIL_HALF(classical, PROV_R_INVALID_KEY, "of the private key is damaged");
}

/* MGF1 takes the signature's hash unless it is told otherwise. */
static const OSSL_PARAM *padding_of(const struct classical *classical)
{
    static const OSSL_PARAM pss[] = {
        OSSL_PARAM_utf8_string(OSSL_SIGNATURE_PARAM_PAD_MODE, OSSL_PKEY_RSA_PAD_MODE_PSS,
                               sizeof OSSL_PKEY_RSA_PAD_MODE_PSS - 1),
        OSSL_PARAM_utf8_string(OSSL_SIGNATURE_PARAM_PSS_SALTLEN, OSSL_PKEY_RSA_PSS_SALT_LEN_DIGEST,
                               sizeof OSSL_PKEY_RSA_PSS_SALT_LEN_DIGEST - 1),
        OSSL_PARAM_END,
    };

    return classical->kind->pss ? pss : NULL;
}

bool classical_sign(const struct classical *classical, EVP_PKEY *key, struct bytes message,
                    uint8_t *signature, size_t *length)
{
    EVP_MD_CTX *context = EVP_MD_CTX_new();

    *length = classical->kind->signature.most;

    bool ok = context != NULL &&
              EVP_DigestSignInit_ex(context, NULL, classical->digest, library_of(classical), NULL,
                                    key, padding_of(classical)) > 0 &&
              EVP_DigestSign(context, signature, length, message.data, message.length) > 0;
    EVP_MD_CTX_free(context);
    return ok || FAIL_HALF(classical, PROV_R_FAILED_TO_SIGN, "cannot sign");
}

bool classical_verify(const struct classical *classical, EVP_PKEY *key, struct bytes message,
                      struct bytes signature)
{
    /* OpenSSL would take an RSA-PSS signature that lacks its leading zeros. */
    if (!algorithm_check_length(classical->algorithm, PROV_R_INVALID_SIGNATURE_SIZE,
                                "classical half of the signature", signature.length,
                                classical->kind->signature))
        return false;

    EVP_MD_CTX *context = EVP_MD_CTX_new();
    bool ok = context != NULL &&
              EVP_DigestVerifyInit_ex(context, NULL, classical->digest, library_of(classical), NULL,
                                      key, padding_of(classical)) > 0 &&
              EVP_DigestVerify(context, signature.data, signature.length, message.data,
                               message.length) == 1;
    EVP_MD_CTX_free(context);
    return ok || FAIL_HALF(classical, PROV_R_INVALID_DATA, "of the signature does not verify");
}
