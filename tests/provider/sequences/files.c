/* Steps that write keys and read them back. */
#include "world.h"

#include <openssl/decoder.h>
#include <openssl/encoder.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/x509.h>

#define PASSPHRASE (const unsigned char *)"secret", 6
#define PARAMETERS_AS_TEXT "Printing only a key's parameters"

static const char *const structures[] = {
    NULL,           NULL, "PrivateKeyInfo", "SubjectPublicKeyInfo", "EncryptedPrivateKeyInfo",
    "type-specific"};

static const char *shown(const char *text)
{
    return text != NULL ? text : "any";
}

static void note_output(struct world *world, BIO *out)
{
    char *data = NULL;
    long length = BIO_get_mem_data(out, &data);

    note_bytes(world, "output", data, (size_t)length);
}

static bool encode_into(struct world *world, BIO *out, const EVP_PKEY *key, const char *format)
{
    static const char *const ciphers[] = {"AES-128-CBC", "AES-256-CBC", "no-such-cipher"};
    int selection = some_selection(world);
    const char *structure = ONE_OF(world, structures);
    OSSL_ENCODER_CTX *context =
        OSSL_ENCODER_CTX_new_for_pkey(key, selection, format, structure, NULL);

    note(world, "%s %s", format, shown(structure));
    if (!(selection & OSSL_KEYMGMT_SELECT_KEYPAIR) && strcmp(format, "TEXT") == 0 &&
        world->set->is_standard)
        world->difference = PARAMETERS_AS_TEXT;
    if (!note_status(world, "encoder", context != NULL))
        return false;
    if (one_in(world, 8)) {
        const char *cipher = ONE_OF(world, ciphers);

        note_status(world, cipher, OSSL_ENCODER_CTX_set_cipher(context, cipher, NULL));
    }
    note_status(world, "passphrase", OSSL_ENCODER_CTX_set_passphrase(context, PASSPHRASE));

    bool ok = note_status(world, "encode", OSSL_ENCODER_to_bio(context, out));
    if (ok)
        note_output(world, out);
    OSSL_ENCODER_CTX_free(context);
    return ok;
}

static const char *structure_of_pem(const uint8_t *data)
{
    switch (data[strlen("-----BEGIN P")]) {
    case 'R':
        return "PrivateKeyInfo";
    case 'U':
        return "SubjectPublicKeyInfo";
    default:
        return "EncryptedPrivateKeyInfo";
    }
}

static void decode(struct world *world, const uint8_t *data, size_t length, const char *format)
{
    const char *const types[] = {NULL, NULL, world->set->name, world->other_set->name};
    bool asks_for_any = one_in(world, 2);
    int selection = asks_for_any ? 0 : some_selection(world);
    const char *structure = asks_for_any ? NULL : ONE_OF(world, structures);
    const char *type = ONE_OF(world, types);
    EVP_PKEY *key = NULL;
    OSSL_DECODER_CTX *context = OSSL_DECODER_CTX_new_for_pkey(
        &key, one_in(world, 2) ? format : NULL, structure, type, selection, world->library, NULL);

    note(world, "%s %s", shown(structure), shown(type));
    if (structure != NULL && strcmp(format, "PEM") == 0 &&
        strcmp(structure, structure_of_pem(data)) != 0)
        world->difference = "PEM of another structure than a decoder was asked for";
    (void)OSSL_DECODER_CTX_set_passphrase(context, PASSPHRASE);
    note_status(world, "decode", OSSL_DECODER_from_data(context, &data, &length));
    world->has_decoded = true;
    keep_key(world, key);
    OSSL_DECODER_CTX_free(context);
}

static void encode_and_decode(struct world *world)
{
    static const char *const formats[] = {"DER", "DER", "PEM", "PEM", "TEXT", "MSBLOB"};
    const EVP_PKEY *key = some_key(world);
    const char *format = ONE_OF(world, formats);
    BIO *out = BIO_new(BIO_s_mem());
    char *data = NULL;

    if (key != NULL && encode_into(world, out, key, format)) {
        long length = BIO_get_mem_data(out, &data);

        decode(world, (const uint8_t *)data, (size_t)length, format);
    }
    BIO_free(out);
}

static void read_damaged(struct world *world)
{
    const EVP_PKEY *key = some_key(world);
    bool secret = one_in(world, 2);
    uint8_t der[2 * KEY_ROOM] = {0};
    uint8_t *end = der;

    if (key == NULL || !note_status(world, secret ? "i2d_PrivateKey" : "i2d_PUBKEY",
                                    secret ? i2d_PrivateKey(key, &end) : i2d_PUBKEY(key, &end)))
        return;

    size_t length = (size_t)(end - der);
    size_t at = below(world, one_in(world, 4) ? length : 22);
    switch (below(world, 6)) {
    case 0:
        length = below(world, length + 8);
        break;
    case 1:
        break;
    default:
        der[at] ^= (uint8_t)(1U << below(world, 8));
        note(world, "[%zu]=%02x", at, der[at]);
    }
    note_bytes(world, "der", der, length);

    const uint8_t *next = der;
    EVP_PKEY *read = secret ? d2i_AutoPrivateKey_ex(NULL, &next, (long)length, world->library, NULL)
                            : d2i_PUBKEY_ex(NULL, &next, (long)length, world->library, NULL);
    note_status(world, "d2i", read != NULL);
    world->has_decoded = true;
    keep_key(world, read);
}

static void print(struct world *world)
{
    int (*const printers[])(BIO *, const EVP_PKEY *, int, ASN1_PCTX *) = {
        EVP_PKEY_print_private, EVP_PKEY_print_public, EVP_PKEY_print_params};
    const EVP_PKEY *key = some_key(world);
    size_t index = below(world, COUNT(printers));
    BIO *out = BIO_new(BIO_s_mem());

    note(world, "printer=%zu", index);
    if (printers[index] == EVP_PKEY_print_params && world->set->is_standard)
        world->difference = PARAMETERS_AS_TEXT;
    if (key != NULL &&
        note_status(world, "print", printers[index](out, key, (int)below(world, 5), NULL)))
        note_output(world, out);
    BIO_free(out);
}

static void sign_request(struct world *world)
{
    EVP_PKEY *key = some_key(world);
    const EVP_MD *digest = one_in(world, 3) ? EVP_sha256() : NULL;
    X509_REQ *request = X509_REQ_new_ex(world->library, NULL);
    uint8_t *der = NULL;

    if (key != NULL && note_status(world, "set_pubkey", X509_REQ_set_pubkey(request, key)) &&
        note_status(world, "X509_REQ_sign", X509_REQ_sign(request, key, digest))) {
        int length = i2d_X509_REQ(request, &der);

        note_bytes(world, "made", der, (size_t)length);
        note_status(world, "X509_REQ_verify",
                    X509_REQ_verify_ex(request, key, world->library, NULL));
    } else if (key != NULL) {
        blame_wrong_root(world, key);
    }
    OPENSSL_free(der);
    X509_REQ_free(request);
}

const struct step file_steps[] = {
    {encode_and_decode, 24}, {read_damaged, 10}, {print, 4}, {sign_request, 1}, {NULL, 0},
};
