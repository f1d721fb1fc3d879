/* Bouncy Castle has Falcon's own encodings of the polynomials, each in an OCTET STRING, and without
 * the byte that starts each key:
 *
 *   SEQUENCE { INTEGER 0, f, g, F, SEQUENCE { h } OPTIONAL } */
#include "schemes/liboqs/liboqs.h"
#include "schemes/oqs_encoding.h"

#include <openssl/asn1.h>
#include <string.h>

enum { MAX_SECRET_BYTES = 2305, MAX_PUBLIC_BYTES = 1793, SECRET_KEY_MARK = 0x50 };

/* Fills `out` with the next `count` strings. */
static bool join(struct bytes *rest, int count, struct buffer out)
{
    for (struct bytes part; count > 0; count--) {
        if (!der_take(rest, V_ASN1_OCTET_STRING, &part) || part.length > out.length)
            return false;
        out = (struct buffer){mempcpy(out.data, part.data, part.length), out.length - part.length};
    }
    return out.length == 0;
}

bool falcon_decode_private(struct key *key, struct bytes der)
{
    if (der.length == 0 || der.data[0] != (V_ASN1_CONSTRUCTED | V_ASN1_SEQUENCE))
        return oqs_decode_private(key, der);

    const struct algorithm *algorithm = key->algorithm;
    size_t secret_bytes = algorithm->secret_key.most;
    size_t public_bytes = algorithm->public_key.most;
    uint8_t log_degree = secret_bytes == MAX_SECRET_BYTES ? 10 : 9;
    uint8_t secret_key[MAX_SECRET_BYTES] = {SECRET_KEY_MARK | log_degree};
    uint8_t public_key[MAX_PUBLIC_BYTES] = {log_degree};
    struct bytes fields = NO_BYTES;
    struct bytes version = NO_BYTES;
    struct bytes public_fields = NO_BYTES;

    bool ok = der_take(&der, V_ASN1_SEQUENCE, &fields) && der.length == 0 &&
              der_take(&fields, V_ASN1_INTEGER, &version) && version.length == 1 &&
              version.data[0] == 0 &&
              join(&fields, 3, (struct buffer){secret_key + 1, secret_bytes - 1});
    bool has_public = ok && fields.length != 0;
    if (has_public)
        ok = der_take(&fields, V_ASN1_SEQUENCE, &public_fields) && fields.length == 0 &&
             join(&public_fields, 1, (struct buffer){public_key + 1, public_bytes - 1}) &&
             public_fields.length == 0;
    ok = ok ? key_fill(key, (struct bytes){secret_key, secret_bytes},
                       has_public ? (struct bytes){public_key, public_bytes} : NO_BYTES)
            : FAIL(algorithm, PROV_R_BAD_ENCODING,
                   "the private key is a SEQUENCE, but not Bouncy Castle's for this set");
    OPENSSL_cleanse(secret_key, sizeof secret_key);
    return ok;
}
