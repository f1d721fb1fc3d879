/* Keys as SubjectPublicKeyInfo and as unencrypted PKCS#8. A scheme's keys all have one size, so
 * each encoding is a fixed header and then the key's bytes. */
#include <string.h>

#include <openssl/core_object.h>
#include <openssl/pem.h>

#include "scheme.h"

/* Two tags with their lengths, a version, and the count of a BIT STRING's unused bits. */
enum { MAX_HEADER_BYTES = MAX_IDENTIFIER_BYTES + 2 * 6 + 3 + 1 };

static size_t write_header(unsigned char header[MAX_HEADER_BYTES], const struct scheme *scheme,
                           bool is_private)
{
    static const unsigned char VERSION_0[] = {V_ASN1_INTEGER, 1, 0};
    const size_t version_size = is_private ? sizeof VERSION_0 : 0;
    const int tag = is_private ? V_ASN1_OCTET_STRING : V_ASN1_BIT_STRING;
    const int content = (int)key_size(scheme, is_private) + !is_private;
    const int whole =
        (int)(version_size + scheme->identifier_size) + ASN1_object_size(0, content, tag);
    unsigned char *out = header;
    ASN1_put_object(&out, 1, whole, V_ASN1_SEQUENCE, V_ASN1_UNIVERSAL);
    out = mempcpy(out, VERSION_0, version_size);
    out = mempcpy(out, scheme->identifier, scheme->identifier_size);
    ASN1_put_object(&out, 0, content, tag, V_ASN1_UNIVERSAL);
    if (!is_private)
        *out++ = 0;
    return (size_t)(out - header);
}

static int encode(OSSL_CORE_BIO *target, const struct key *key, bool is_private, const char *label)
{
    if (key == NULL || key->bytes == NULL || (is_private && !key->can_sign))
        return 0;
    const size_t room = MAX_HEADER_BYTES + key_size(key->scheme, is_private);
    unsigned char *der = OPENSSL_malloc(room);
    BIO *out = BIO_new_from_core_bio(key->scheme->context, target);
    bool written = false;
    if (der != NULL && out != NULL) {
        const size_t header_size = write_header(der, key->scheme, is_private);
        const int size = (int)(header_size + key_size(key->scheme, is_private));
        memcpy(der + header_size, key->bytes, (size_t)size - header_size);
        written = label != NULL ? PEM_write_bio(out, label, "", der, size) > 0
                                : BIO_write(out, der, size) == size;
    }
    BIO_free(out);
    OPENSSL_clear_free(der, room);
    return written;
}

static bool read_exactly(BIO *in, unsigned char *bytes, size_t size)
{
    size_t got = 0;
    return BIO_read_ex(in, bytes, size, &got) == 1 && got == size;
}

/* Another algorithm's key is no error: OpenSSL then tries the next decoder. */
static int decode(const struct scheme *scheme, OSSL_CORE_BIO *source, bool is_private,
                  OSSL_CALLBACK *deliver, void *argument)
{
    unsigned char expected[MAX_HEADER_BYTES];
    unsigned char found[MAX_HEADER_BYTES];
    const size_t header_size = write_header(expected, scheme, is_private);
    BIO *in = BIO_new_from_core_bio(scheme->context, source);
    struct key *key = NULL;
    int result = in != NULL;
    if (in != NULL && read_exactly(in, found, header_size) &&
        memcmp(found, expected, header_size) == 0)
        key = key_allocate(scheme, is_private);
    if (key != NULL && read_exactly(in, key->bytes, key_size(scheme, is_private))) {
        int type = OSSL_OBJECT_PKEY;
        const OSSL_PARAM object[] = {
            OSSL_PARAM_int(OSSL_OBJECT_PARAM_TYPE, &type),
            OSSL_PARAM_construct_utf8_string(OSSL_OBJECT_PARAM_DATA_TYPE, scheme->name, 0),
            OSSL_PARAM_octet_string(OSSL_OBJECT_PARAM_REFERENCE, &key, sizeof(void *)),
            OSSL_PARAM_END,
        };
        result = deliver(object, argument);
    }
    key_free(key);
    BIO_free(in);
    return result;
}

static void *share_scheme(void *scheme)
{
    return scheme;
}

static void keep_scheme(void *scheme)
{
    (void)scheme;
}

static int selects_private(void *scheme, int selection)
{
    (void)scheme;
    return selection == 0 || (selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY) != 0;
}

static int selects_public(void *scheme, int selection)
{
    (void)scheme;
    return selection == 0 ||
           (selection & OSSL_KEYMGMT_SELECT_KEYPAIR) == OSSL_KEYMGMT_SELECT_PUBLIC_KEY;
}

#define ENCODER(table, selects, is_private, label)                                                 \
    static int encode_##table(void *scheme, OSSL_CORE_BIO *target, const void *key,                \
                              const OSSL_PARAM abstract[], int selection,                          \
                              OSSL_PASSPHRASE_CALLBACK *ask, void *argument)                       \
    {                                                                                              \
        (void)scheme, (void)abstract, (void)selection, (void)ask, (void)argument;                  \
        return encode(target, key, is_private, label);                                             \
    }                                                                                              \
    const OSSL_DISPATCH table[] = {CALL(ENCODER_NEWCTX, share_scheme),                             \
                                   CALL(ENCODER_FREECTX, keep_scheme),                             \
                                   CALL(ENCODER_DOES_SELECTION, selects),                          \
                                   CALL(ENCODER_ENCODE, encode_##table), OSSL_DISPATCH_END}

#define DECODER(table, selects, is_private)                                                        \
    static int decode_##table(void *scheme, OSSL_CORE_BIO *source, int selection,                  \
                              OSSL_CALLBACK *deliver, void *argument,                              \
                              OSSL_PASSPHRASE_CALLBACK *ask, void *ask_argument)                   \
    {                                                                                              \
        (void)selection, (void)ask, (void)ask_argument;                                            \
        return decode(scheme, source, is_private, deliver, argument);                              \
    }                                                                                              \
    const OSSL_DISPATCH table[] = {CALL(DECODER_NEWCTX, share_scheme),                             \
                                   CALL(DECODER_FREECTX, keep_scheme),                             \
                                   CALL(DECODER_DOES_SELECTION, selects),                          \
                                   CALL(DECODER_DECODE, decode_##table), OSSL_DISPATCH_END}

ENCODER(PUBLIC_TO_DER, selects_public, false, NULL);
ENCODER(PUBLIC_TO_PEM, selects_public, false, PEM_STRING_PUBLIC);
ENCODER(PRIVATE_TO_DER, selects_private, true, NULL);
ENCODER(PRIVATE_TO_PEM, selects_private, true, PEM_STRING_PKCS8INF);
DECODER(PUBLIC_FROM_DER, selects_public, false);
DECODER(PRIVATE_FROM_DER, selects_private, true);
