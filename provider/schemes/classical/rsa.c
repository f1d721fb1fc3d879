/* RSA keys as PKCS#1's RSAPublicKey and RSAPrivateKey. */
#include "schemes/classical/format.h"

#include <openssl/asn1t.h>
#include <openssl/core_names.h>
#include <openssl/param_build.h>
#include <openssl/rsa.h>

enum { ALL_NUMBERS = 8 };

static const size_t number_counts[HALVES] = {[PUBLIC_HALF] = 2, [SECRET_HALF] = ALL_NUMBERS};

/* In PKCS#1's order. */
static const char *const number_names[ALL_NUMBERS] = {
    OSSL_PKEY_PARAM_RSA_N,         OSSL_PKEY_PARAM_RSA_E,
    OSSL_PKEY_PARAM_RSA_D,         OSSL_PKEY_PARAM_RSA_FACTOR1,
    OSSL_PKEY_PARAM_RSA_FACTOR2,   OSSL_PKEY_PARAM_RSA_EXPONENT1,
    OSSL_PKEY_PARAM_RSA_EXPONENT2, OSSL_PKEY_PARAM_RSA_COEFFICIENT1,
};

typedef struct {
    int32_t version; /* 0: two primes */
    BIGNUM *numbers[ALL_NUMBERS];
} rsa_public, rsa_secret;

/* A CBIGNUM is wiped when it is freed, and so are the parameters that are built from it. */
/* clang-format off */
ASN1_SEQUENCE(rsa_public) = {
    ASN1_SIMPLE(rsa_public, numbers[0], BIGNUM),
    ASN1_SIMPLE(rsa_public, numbers[1], BIGNUM),
} static_ASN1_SEQUENCE_END(rsa_public)

ASN1_SEQUENCE(rsa_secret) = {
    ASN1_EMBED(rsa_secret, version, INT32),
    ASN1_SIMPLE(rsa_secret, numbers[0], BIGNUM),
    ASN1_SIMPLE(rsa_secret, numbers[1], BIGNUM),
    ASN1_SIMPLE(rsa_secret, numbers[2], CBIGNUM),
    ASN1_SIMPLE(rsa_secret, numbers[3], CBIGNUM),
    ASN1_SIMPLE(rsa_secret, numbers[4], CBIGNUM),
    ASN1_SIMPLE(rsa_secret, numbers[5], CBIGNUM),
    ASN1_SIMPLE(rsa_secret, numbers[6], CBIGNUM),
    ASN1_SIMPLE(rsa_secret, numbers[7], CBIGNUM),
} static_ASN1_SEQUENCE_END(rsa_secret)

static EVP_PKEY *read_half(const struct classical *classical, enum half half, struct bytes encoded)
/* clang-format on */
{
    const ASN1_ITEM *item =
        half == SECRET_HALF ? ASN1_ITEM_rptr(rsa_secret) : ASN1_ITEM_rptr(rsa_public);
    rsa_secret *parsed = (void *)ASN1_item_d2i(NULL, &encoded.data, (long)encoded.length, item);
    OSSL_PARAM_BLD *builder = OSSL_PARAM_BLD_new();
    bool ok = parsed != NULL && builder != NULL &&
              BN_num_bits(parsed->numbers[0]) == (int)classical->kind->bits &&
              BN_is_odd(parsed->numbers[0]) && BN_is_word(parsed->numbers[1], RSA_F4);

    for (size_t index = 0; ok && index < number_counts[half]; index++)
        ok = OSSL_PARAM_BLD_push_BN(builder, number_names[index], parsed->numbers[index]);

    OSSL_PARAM *params = ok ? OSSL_PARAM_BLD_to_param(builder) : NULL;
    EVP_PKEY *key =
        key_from_params(classical->algorithm, classical->kind->type,
                        half == SECRET_HALF ? EVP_PKEY_KEYPAIR : EVP_PKEY_PUBLIC_KEY, params);
    OSSL_PARAM_free(params);
    OSSL_PARAM_BLD_free(builder);
    ASN1_item_free((ASN1_VALUE *)parsed, item);
    return key;
}

static bool write_half(const struct classical *classical, enum half half, const EVP_PKEY *key,
                       struct buffer *out)
{
    const ASN1_ITEM *item =
        half == SECRET_HALF ? ASN1_ITEM_rptr(rsa_secret) : ASN1_ITEM_rptr(rsa_public);
    rsa_secret *fields = (void *)ASN1_item_new(item);
    bool ok = fields != NULL;

    (void)classical;
    for (size_t index = 0; ok && index < number_counts[half]; index++)
        ok = EVP_PKEY_get_bn_param(key, number_names[index], &fields->numbers[index]);

    int length = ok ? ASN1_item_i2d((ASN1_VALUE *)fields, &out->data, item) : 0;
    ASN1_item_free((ASN1_VALUE *)fields, item);
    out->length = length > 0 ? (size_t)length : 0;
    return length > 0;
}

const struct classical_format rsa_format = {
    read_half,
    write_half,
    {"a DER RSAPublicKey of that size with the exponent 65537",
     "a DER RSAPrivateKey of that size with two primes and the exponent 65537"},
};
