#include "operations/der.h"

#include "core/oid.h"

#include <openssl/asn1t.h>
#include <openssl/core_dispatch.h>

/* For reading. OpenSSL's X509_PUBKEY would call the decoders again while one of ours parses it. */
typedef struct {
    X509_ALGOR *identifier;
    ASN1_BIT_STRING *key;
} public_key_info;

/* RFC 5958's OneAsymmetricKey. OpenSSL's PKCS8_PRIV_KEY_INFO keeps the public key to itself. */
typedef struct {
    ASN1_INTEGER *version;
    X509_ALGOR *identifier;
    ASN1_OCTET_STRING *key;
    STACK_OF(X509_ATTRIBUTE) * attributes;
    ASN1_BIT_STRING *public_key;
} private_key_info;

static int wipe_before_free(int operation, ASN1_VALUE **value, const ASN1_ITEM *item, void *more)
{
    const ASN1_STRING *key =
        operation == ASN1_OP_FREE_PRE ? ((private_key_info *)*value)->key : NULL;

    (void)item;
    (void)more;
    if (key != NULL && ASN1_STRING_length(key) > 0)
        OPENSSL_cleanse((void *)ASN1_STRING_get0_data(key), (size_t)ASN1_STRING_length(key));
    return 1;
}

/* clang-format off */
ASN1_SEQUENCE_cb(private_key_info, wipe_before_free) = {
    ASN1_SIMPLE(private_key_info, version, ASN1_INTEGER),
    ASN1_SIMPLE(private_key_info, identifier, X509_ALGOR),
    ASN1_SIMPLE(private_key_info, key, ASN1_OCTET_STRING),
    ASN1_IMP_SET_OF_OPT(private_key_info, attributes, X509_ATTRIBUTE, 0),
    ASN1_IMP_OPT(private_key_info, public_key, ASN1_BIT_STRING, 1),
} static_ASN1_SEQUENCE_END_cb(private_key_info, private_key_info)

ASN1_SEQUENCE(public_key_info) = {
    ASN1_SIMPLE(public_key_info, identifier, X509_ALGOR),
    ASN1_SIMPLE(public_key_info, key, ASN1_BIT_STRING),
} static_ASN1_SEQUENCE_END(public_key_info)

X509_PUBKEY *der_from_public_key(const struct key *key)
/* clang-format on */
{
    if (!key_require(key, OSSL_KEYMGMT_SELECT_PUBLIC_KEY))
        return NULL;

    uint8_t *content = OPENSSL_memdup(key->public_key.data, key->public_key.length);
    ASN1_OBJECT *oid = OBJ_dup(key->algorithm->oid);
    X509_PUBKEY *info = X509_PUBKEY_new();
    if (content != NULL && oid != NULL && info != NULL &&
        X509_PUBKEY_set0_param(info, oid, V_ASN1_UNDEF, NULL, content, (int)key->public_key.length))
        return info;
    X509_PUBKEY_free(info);
    ASN1_OBJECT_free(oid);
    OPENSSL_free(content);
    (void)FAIL_MEMORY(key->algorithm);
    return NULL;
}

static bool encode_private(const struct key *key, struct buffer *out)
{
    if (key->algorithm->scheme->encode_private != NULL)
        return key->algorithm->scheme->encode_private(key, out);
    out->data = OPENSSL_memdup(key->secret_key.data, key->secret_key.length);
    out->length = key->secret_key.length;
    return out->data != NULL || FAIL_MEMORY(key->algorithm);
}

PKCS8_PRIV_KEY_INFO *der_from_private_key(const struct key *key)
{
    struct buffer content;

    if (!key_require(key, OSSL_KEYMGMT_SELECT_PRIVATE_KEY) || !encode_private(key, &content))
        return NULL;

    ASN1_OBJECT *oid = OBJ_dup(key->algorithm->oid);
    PKCS8_PRIV_KEY_INFO *info = PKCS8_PRIV_KEY_INFO_new();
    if (oid != NULL && info != NULL &&
        PKCS8_pkey_set0(info, oid, 0, V_ASN1_UNDEF, NULL, content.data, (int)content.length))
        return info;
    PKCS8_PRIV_KEY_INFO_free(info);
    ASN1_OBJECT_free(oid);
    OPENSSL_clear_free(content.data, content.length);
    (void)FAIL_MEMORY(key->algorithm);
    return NULL;
}

static bool check_no_parameters(const X509_ALGOR *identifier, const struct algorithm *algorithm)
{
    return identifier->parameter == NULL ||
           FAIL(algorithm, PROV_R_BAD_ENCODING, "the algorithm identifier must have no parameters");
}

static bool has_unused_bits(const ASN1_BIT_STRING *bits)
{
#if OPENSSL_VERSION_MAJOR >= 4
    size_t length = 0;
    int unused = 0;

    return ASN1_BIT_STRING_get_length(bits, &length, &unused) && unused != 0;
#else
    return (bits->flags & 7) != 0; /* the low three bits count them */
#endif
}

/* Empty, not absent, if the string has no bytes. */
static struct bytes content_of(const ASN1_STRING *string)
{
    const uint8_t *data = ASN1_STRING_get0_data(string);

    return (struct bytes){data != NULL ? data : (const uint8_t *)"",
                          (size_t)ASN1_STRING_length(string)};
}

static bool fill_public(struct key *key, const ASN1_BIT_STRING *bits)
{
    if (has_unused_bits(bits))
        return FAIL(key->algorithm, PROV_R_BAD_ENCODING, "the public key is not whole bytes");
    return key_fill(key, NO_BYTES, content_of(bits));
}

enum der_result der_read_public_key(struct key *key, BIO *in)
{
    public_key_info *info = ASN1_item_d2i_bio(ASN1_ITEM_rptr(public_key_info), in, NULL);
    enum der_result result = DER_NOT_OURS;

    if (info != NULL && oid_names(info->identifier->algorithm, key->algorithm))
        result =
            check_no_parameters(info->identifier, key->algorithm) && fill_public(key, info->key)
                ? DER_READ
                : DER_INVALID;
    ASN1_item_free((ASN1_VALUE *)info, ASN1_ITEM_rptr(public_key_info));
    return result;
}

static bool fill_private(struct key *key, const private_key_info *info)
{
    const struct scheme *scheme = key->algorithm->scheme;
    struct bytes content = content_of(info->key);
    long version = ASN1_INTEGER_get(info->version);

    if (version != 1 && (version != 0 || info->public_key != NULL))
        return FAIL(key->algorithm, PROV_R_BAD_ENCODING, "the PKCS#8 version is wrong");
    if (scheme->decode_private != NULL ? !scheme->decode_private(key, content)
                                       : !key_fill(key, content, NO_BYTES))
        return false;
    /* The optional public key is only compared, so a key never gains a half that is unchecked. */
    return info->public_key == NULL || key->public_key.data == NULL ||
           key_adopt_public(key, content_of(info->public_key));
}

enum der_result der_read_private_key(struct key *key, BIO *in)
{
    private_key_info *info = ASN1_item_d2i_bio(ASN1_ITEM_rptr(private_key_info), in, NULL);
    enum der_result result = DER_NOT_OURS;

    if (info != NULL && oid_names(info->identifier->algorithm, key->algorithm))
        result = check_no_parameters(info->identifier, key->algorithm) && fill_private(key, info)
                     ? DER_READ
                     : DER_INVALID;
    ASN1_item_free((ASN1_VALUE *)info, ASN1_ITEM_rptr(private_key_info));
    return result;
}

/* A selection of 0 takes whatever there is. */
int der_does_private(void *provider, int selection)
{
    (void)provider;
    return selection == 0 || (selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY);
}

int der_does_public(void *provider, int selection)
{
    (void)provider;
    return selection == 0 ||
           (selection & OSSL_KEYMGMT_SELECT_KEYPAIR) == OSSL_KEYMGMT_SELECT_PUBLIC_KEY;
}
