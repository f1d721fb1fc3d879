#include "der.h"

#include "error.h"

#include <openssl/asn1t.h>
#include <openssl/core_dispatch.h>
#include <string.h>

enum { UNUSED_BITS_MASK = 7 };

/* clang-format off */
ASN1_SEQUENCE(public_key_info) = {
    ASN1_SIMPLE(public_key_info, identifier, X509_ALGOR),
    ASN1_SIMPLE(public_key_info, key, ASN1_BIT_STRING),
} ASN1_SEQUENCE_END(public_key_info)

void public_key_info_free(public_key_info *info)
/* clang-format on */
{
    ASN1_item_free((ASN1_VALUE *)info, ASN1_ITEM_rptr(public_key_info));
}

public_key_info *der_from_public_key(const struct key *key)
{
    const struct algorithm *algorithm = key->algorithm;

    if (!key_require(key, OSSL_KEYMGMT_SELECT_PUBLIC_KEY))
        return NULL;

    public_key_info *info = (public_key_info *)ASN1_item_new(ASN1_ITEM_rptr(public_key_info));
    if (info == NULL || !algorithm_identify(algorithm, info->identifier) ||
        !ASN1_BIT_STRING_set(info->key, key->public_key, (int)algorithm->public_key_bytes)) {
        public_key_info_free(info);
        (void)FAIL_MEMORY(algorithm);
        return NULL;
    }
    /* Says that no bit is unused. OpenSSL would otherwise drop the key's trailing zeros. */
    info->key->flags = (info->key->flags & ~(long)UNUSED_BITS_MASK) | ASN1_STRING_FLAG_BITS_LEFT;
    return info;
}

/* The inner OCTET STRING, written in place so that no other copy of the secret is made. */
static uint8_t *wrap_halves(const struct key *key, int *length)
{
    struct bytes secret_key = key_secret(key);
    struct bytes public_key = key_public(key);
    int content = (int)(secret_key.length + public_key.length);

    *length = ASN1_object_size(0, content, V_ASN1_OCTET_STRING);

    uint8_t *der = OPENSSL_malloc((size_t)*length);
    uint8_t *next = der;
    if (der == NULL)
        return NULL;
    ASN1_put_object(&next, 0, content, V_ASN1_OCTET_STRING, V_ASN1_UNIVERSAL);
    memcpy(next, secret_key.data, secret_key.length);
    if (public_key.data != NULL)
        memcpy(next + secret_key.length, public_key.data, public_key.length);
    return der;
}

PKCS8_PRIV_KEY_INFO *der_from_private_key(const struct key *key)
{
    if (!key_require(key, OSSL_KEYMGMT_SELECT_PRIVATE_KEY))
        return NULL;

    int length = 0;
    uint8_t *der = wrap_halves(key, &length);
    ASN1_OBJECT *oid = OBJ_dup(key->algorithm->oid);
    PKCS8_PRIV_KEY_INFO *info = PKCS8_PRIV_KEY_INFO_new();
    if (der != NULL && oid != NULL && info != NULL &&
        PKCS8_pkey_set0(info, oid, 0, V_ASN1_UNDEF, NULL, der, length))
        return info;
    PKCS8_PRIV_KEY_INFO_free(info);
    ASN1_OBJECT_free(oid);
    OPENSSL_clear_free(der, (size_t)length);
    (void)FAIL_MEMORY(key->algorithm);
    return NULL;
}

static bool names(const X509_ALGOR *identifier, const struct algorithm *algorithm)
{
    return OBJ_cmp(identifier->algorithm, algorithm->oid) == 0;
}

static bool check_no_parameters(const X509_ALGOR *identifier, const struct algorithm *algorithm)
{
    return identifier->parameter == NULL ||
           FAIL(algorithm, PROV_R_BAD_ENCODING, "the algorithm identifier must have no parameters");
}

static bool fill_public(struct key *key, const ASN1_BIT_STRING *bits)
{
    struct bytes public_key = {ASN1_STRING_get0_data(bits), (size_t)ASN1_STRING_length(bits)};

    if (bits->flags & UNUSED_BITS_MASK)
        return FAIL(key->algorithm, PROV_R_BAD_ENCODING, "the public key is not whole bytes");
    if (public_key.data == NULL)
        public_key.data = (const uint8_t *)""; /* empty, not absent */
    return key_fill(key, NO_BYTES, public_key);
}

enum der_result der_read_public_key(struct key *key, BIO *in)
{
    public_key_info *info = ASN1_item_d2i_bio(ASN1_ITEM_rptr(public_key_info), in, NULL);
    enum der_result result = DER_NOT_OURS;

    if (info != NULL && names(info->identifier, key->algorithm))
        result =
            check_no_parameters(info->identifier, key->algorithm) && fill_public(key, info->key)
                ? DER_READ
                : DER_INVALID;
    public_key_info_free(info);
    return result;
}

static bool fill_private(struct key *key, const uint8_t *der, int der_length)
{
    const struct algorithm *algorithm = key->algorithm;
    size_t secret_bytes = algorithm->secret_key_bytes;
    size_t both_bytes = secret_bytes + algorithm->public_key_bytes;
    const uint8_t *content = der;
    long length = 0;
    int tag = 0;
    int tag_class = 0;

    /* Any flag in the result means an error, or a form other than the primitive one. */
    if (ASN1_get_object(&content, &length, &tag, &tag_class, der_length) != 0 ||
        tag != V_ASN1_OCTET_STRING || tag_class != V_ASN1_UNIVERSAL ||
        content + length != der + der_length)
        return FAIL(algorithm, PROV_R_BAD_ENCODING, "the private key is not one OCTET STRING");
    if ((size_t)length == secret_bytes)
        return key_fill(key, (struct bytes){content, secret_bytes}, NO_BYTES);
    if ((size_t)length == both_bytes)
        return key_fill(key, (struct bytes){content, secret_bytes},
                        (struct bytes){content + secret_bytes, algorithm->public_key_bytes});
    return FAIL(algorithm, PROV_R_INVALID_KEY_LENGTH,
                "the private key has %ld bytes, not %zu, or %zu with its public key", length,
                secret_bytes, both_bytes);
}

enum der_result der_read_private_key(struct key *key, BIO *in)
{
    PKCS8_PRIV_KEY_INFO *info = d2i_PKCS8_PRIV_KEY_INFO_bio(in, NULL);
    const X509_ALGOR *identifier = NULL;
    const uint8_t *der = NULL;
    int length = 0;
    enum der_result result = DER_NOT_OURS;

    if (info != NULL && PKCS8_pkey_get0(NULL, &der, &length, &identifier, info) &&
        names(identifier, key->algorithm))
        result = check_no_parameters(identifier, key->algorithm) && fill_private(key, der, length)
                     ? DER_READ
                     : DER_INVALID;
    PKCS8_PRIV_KEY_INFO_free(info);
    return result;
}

static int wanted_half(int selection)
{
    return (selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY)
               ? OSSL_KEYMGMT_SELECT_PRIVATE_KEY
               : selection & OSSL_KEYMGMT_SELECT_PUBLIC_KEY;
}

/* A selection of 0 takes whatever there is. */
int der_does_private(void *provider, int selection)
{
    (void)provider;
    return selection == 0 || wanted_half(selection) == OSSL_KEYMGMT_SELECT_PRIVATE_KEY;
}

int der_does_public(void *provider, int selection)
{
    (void)provider;
    return selection == 0 || wanted_half(selection) == OSSL_KEYMGMT_SELECT_PUBLIC_KEY;
}
