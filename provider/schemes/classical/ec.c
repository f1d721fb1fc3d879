/* ECDSA keys as an uncompressed point, and as RFC 5915's
 *
 *   SEQUENCE { INTEGER 1, OCTET STRING scalar, [0] { curve }, [1] { BIT STRING point } OPTIONAL }
 */
#include "core/provider.h"
#include "schemes/classical/format.h"

#include <openssl/core_names.h>
#include <openssl/ec.h>
#include <openssl/objects.h>
#include <openssl/param_build.h>
#include <string.h>

static const uint8_t version_1[] = {V_ASN1_INTEGER, 1, 1};

static int curve_of(const struct classical *classical)
{
    int nid = EC_curve_nist2nid(classical->kind->name);

    return nid != NID_undef ? nid : OBJ_sn2nid(classical->kind->name);
}

/* OpenSSL checks that the point is on the curve. `scalar` may be NULL. */
static EVP_PKEY *assemble(const struct classical *classical, const BIGNUM *scalar,
                          struct bytes point)
{
    OSSL_PARAM_BLD *builder = OSSL_PARAM_BLD_new();
    bool ok = builder != NULL &&
              OSSL_PARAM_BLD_push_utf8_string(builder, OSSL_PKEY_PARAM_GROUP_NAME,
                                              classical->kind->name, 0) &&
              OSSL_PARAM_BLD_push_octet_string(builder, OSSL_PKEY_PARAM_PUB_KEY, point.data,
                                               point.length) &&
              (scalar == NULL || OSSL_PARAM_BLD_push_BN(builder, OSSL_PKEY_PARAM_PRIV_KEY, scalar));
    OSSL_PARAM *params = ok ? OSSL_PARAM_BLD_to_param(builder) : NULL;
    EVP_PKEY *key =
        key_from_params(classical->algorithm, classical->kind->type,
                        scalar != NULL ? EVP_PKEY_KEYPAIR : EVP_PKEY_PUBLIC_KEY, params);

    OSSL_PARAM_free(params);
    OSSL_PARAM_BLD_free(builder);
    return key;
}

/* The curve fixes every length in a private key. These are the lengths of contents, but `whole`. */
struct layout {
    int scalar, curve, bit_string, point_field, sequence, whole;
};

static int with_header(int content)
{
    return ASN1_object_size(0, content, 0);
}

static struct layout layout_of(const struct classical *classical)
{
    struct layout layout = {
        .scalar = (int)(classical->kind->bits + 7) / 8,
        .curve = i2d_ASN1_OBJECT(OBJ_nid2obj(curve_of(classical)), NULL),
        .bit_string = 1 + (int)classical->kind->public_bytes,
    };

    layout.point_field = with_header(layout.bit_string);
    layout.sequence = (int)sizeof version_1 + with_header(layout.scalar) +
                      with_header(layout.curve) +
                      (classical->secret_holds_public ? with_header(layout.point_field) : 0);
    layout.whole = with_header(layout.sequence);
    return layout;
}

/* EVP_PKEY_fromdata does not derive the point. */
static EVP_PKEY *from_scalar(const struct classical *classical, const BIGNUM *scalar)
{
    EC_GROUP *group = EC_GROUP_new_by_curve_name_ex(classical->algorithm->provider->library, NULL,
                                                    curve_of(classical));
    EC_POINT *point = group != NULL ? EC_POINT_new(group) : NULL;
    struct buffer encoded = {NULL, 0};

    if (point != NULL && !BN_is_zero(scalar) && BN_cmp(scalar, EC_GROUP_get0_order(group)) < 0 &&
        EC_POINT_mul(group, point, scalar, NULL, NULL, NULL))
        encoded.length =
            EC_POINT_point2buf(group, point, POINT_CONVERSION_UNCOMPRESSED, &encoded.data, NULL);

    EVP_PKEY *key = encoded.length != 0 ? assemble(classical, scalar, BYTES_OF(encoded)) : NULL;
    OPENSSL_free(encoded.data);
    EC_POINT_clear_free(point);
    EC_GROUP_free(group);
    return key;
}

static EVP_PKEY *read_half(const struct classical *classical, enum half half, struct bytes encoded)
{
    /* The length rules out the point at infinity, which is one byte. */
    if (half == PUBLIC_HALF)
        return encoded.length == classical->kind->public_bytes ? assemble(classical, NULL, encoded)
                                                               : NULL;

    const struct layout layout = layout_of(classical);
    int start = layout.whole - layout.sequence + (int)sizeof version_1 +
                with_header(layout.scalar) - layout.scalar;
    BIGNUM *scalar = BN_secure_new();
    EVP_PKEY *key = NULL;

    if (scalar != NULL && encoded.length == (size_t)layout.whole &&
        BN_bin2bn(encoded.data + start, layout.scalar, scalar) != NULL) {
        BN_set_flags(scalar, BN_FLG_CONSTTIME);
        key = from_scalar(classical, scalar);
    }
    BN_clear_free(scalar);
    return key;
}

static bool write_half(const struct classical *classical, enum half half, const EVP_PKEY *key,
                       struct buffer *out)
{
    if (half == PUBLIC_HALF)
        return key_octets(key, OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY, out);

    const struct layout layout = layout_of(classical);
    uint8_t *next = OPENSSL_malloc((size_t)layout.whole);
    BIGNUM *scalar = NULL;

    if (next == NULL)
        return false;
    *out = (struct buffer){next, (size_t)layout.whole};
    ASN1_put_object(&next, 1, layout.sequence, V_ASN1_SEQUENCE, V_ASN1_UNIVERSAL);
    next = mempcpy(next, version_1, sizeof version_1);
    ASN1_put_object(&next, 0, layout.scalar, V_ASN1_OCTET_STRING, V_ASN1_UNIVERSAL);

    bool ok = EVP_PKEY_get_bn_param(key, OSSL_PKEY_PARAM_PRIV_KEY, &scalar) &&
              BN_bn2binpad(scalar, next, layout.scalar) == layout.scalar;
    BN_clear_free(scalar);
    next += layout.scalar;
    ASN1_put_object(&next, 1, layout.curve, 0, V_ASN1_CONTEXT_SPECIFIC);
    (void)i2d_ASN1_OBJECT(OBJ_nid2obj(curve_of(classical)), &next);
    if (!ok || !classical->secret_holds_public)
        return ok;
    ASN1_put_object(&next, 1, layout.point_field, 1, V_ASN1_CONTEXT_SPECIFIC);
    ASN1_put_object(&next, 0, layout.bit_string, V_ASN1_BIT_STRING, V_ASN1_UNIVERSAL);
    *next++ = 0; /* no unused bits */
    return EVP_PKEY_get_octet_string_param(key, OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY, next,
                                           classical->kind->public_bytes, NULL);
}

const struct classical_format ec_format = {
    read_half,
    write_half,
    {"an uncompressed point on that curve",
     "a DER ECPrivateKey that names that curve, with its own point or none"},
};
