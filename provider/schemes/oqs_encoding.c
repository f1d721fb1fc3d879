#include "schemes/oqs_encoding.h"

#include <openssl/asn1.h>
#include <string.h>

/* Written in place, so that no other copy of the secret is made. */
bool oqs_encode_private(const struct key *key, struct buffer *out)
{
    struct bytes secret_key = key_secret(key);
    struct bytes public_key = key_public(key);
    int content = (int)(secret_key.length + public_key.length);

    out->length = (size_t)ASN1_object_size(0, content, V_ASN1_OCTET_STRING);
    out->data = OPENSSL_malloc(out->length);
    if (out->data == NULL)
        return FAIL_MEMORY(key->algorithm);

    uint8_t *next = out->data;
    ASN1_put_object(&next, 0, content, V_ASN1_OCTET_STRING, V_ASN1_UNIVERSAL);
    memcpy(next, secret_key.data, secret_key.length);
    if (public_key.data != NULL)
        memcpy(next + secret_key.length, public_key.data, public_key.length);
    return true;
}

bool der_take(struct bytes *rest, int tag, struct bytes *content)
{
    const uint8_t *start = rest->data;
    long length = 0;
    int found = 0;
    int tag_class = 0;
    int form = ASN1_get_object(&start, &length, &found, &tag_class, (long)rest->length);

    /* Any other flag in the result means an error, or an indefinite length. */
    if (form != (tag == V_ASN1_SEQUENCE ? V_ASN1_CONSTRUCTED : 0) || found != tag ||
        tag_class != V_ASN1_UNIVERSAL)
        return false;
    *content = (struct bytes){start, (size_t)length};
    *rest = (struct bytes){start + length, rest->length - (size_t)(start + length - rest->data)};
    return true;
}

bool oqs_unwrap_private(const struct algorithm *algorithm, struct bytes der, struct bytes *content)
{
    return (der_take(&der, V_ASN1_OCTET_STRING, content) && der.length == 0) ||
           FAIL(algorithm, PROV_R_BAD_ENCODING, "the private key is not one OCTET STRING");
}

bool oqs_decode_private(struct key *key, struct bytes der)
{
    const struct algorithm *algorithm = key->algorithm;
    size_t secret_bytes = algorithm->secret_key.most;
    size_t public_bytes = algorithm->public_key.most;
    struct bytes content;

    if (!oqs_unwrap_private(algorithm, der, &content))
        return false;
    if (content.length == secret_bytes)
        return key_fill(key, content, NO_BYTES);
    if (content.length == secret_bytes + public_bytes)
        return key_fill(key, (struct bytes){content.data, secret_bytes},
                        (struct bytes){content.data + secret_bytes, public_bytes});
    return FAIL(algorithm, PROV_R_INVALID_KEY_LENGTH,
                "the private key has %zu bytes, not %zu, or %zu with its public key",
                content.length, secret_bytes, secret_bytes + public_bytes);
}
