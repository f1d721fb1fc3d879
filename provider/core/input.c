#include "core/input.h"

#include "core/error.h"
#include "core/provider.h"

#include <inttypes.h>
#include <string.h>

/* A piece stays in the CPU's cache from the read, through the fingerprint, to the hash. */
enum { PIECE_BYTES = 64 << 10 };
enum { KEY_BYTES = 16, NONCE_BYTES = 12, FINGERPRINT_BYTES = 16 };

/* Passes are compared by their GMAC, which costs a small part of what a hash would. Its key is
 * fresh and no tag leaves this file, so nobody can choose two messages that collide. */
struct reader {
    const struct algorithm *algorithm;
    cross_message_source source;
    EVP_CIPHER_CTX *gmac; /* if it repeats */
    bool started;
    bool has_fingerprint;
    uint8_t fingerprint[FINGERPRINT_BYTES];
    _Alignas(16) uint8_t piece[PIECE_BYTES];
};

#define FAIL_GMAC(reader)                                                                          \
    FAIL((reader)->algorithm, ERR_R_EVP_LIB,                                                       \
         "no AES-GCM to compare the message's passes: is the default provider active too?")

static bool choose_key(struct reader *reader)
{
    uint8_t key[KEY_BYTES];

    if (!algorithm_draw_random(reader->algorithm, key, sizeof key))
        return false;

    EVP_CIPHER *gcm = EVP_CIPHER_fetch(reader->algorithm->provider->library, "AES-128-GCM", NULL);
    reader->gmac = gcm != NULL ? EVP_CIPHER_CTX_new() : NULL;

    bool ok = reader->gmac != NULL && EVP_EncryptInit_ex2(reader->gmac, gcm, key, NULL, NULL);
    EVP_CIPHER_free(gcm);
    OPENSSL_cleanse(key, sizeof key);
    return ok || FAIL_GMAC(reader);
}

struct reader *reader_new(const struct algorithm *algorithm, cross_message_source source,
                          bool repeats)
{
    struct reader *reader = OPENSSL_zalloc(sizeof *reader);

    if (reader == NULL) {
        (void)FAIL_MEMORY(algorithm);
        return NULL;
    }
    reader->algorithm = algorithm;
    reader->source = source;
    if (!repeats || choose_key(reader))
        return reader;
    reader_free(reader);
    return NULL;
}

void reader_free(struct reader *reader)
{
    if (reader != NULL)
        EVP_CIPHER_CTX_free(reader->gmac);
    OPENSSL_clear_free(reader, sizeof *reader);
}

static bool start_pass(struct reader *reader)
{
    static const uint8_t nonce[NONCE_BYTES];

    if (reader->started && !reader->has_fingerprint)
        return FAIL(reader->algorithm, ERR_R_INTERNAL_ERROR,
                    "the scheme reads the message again, with no first pass to compare");
    reader->started = true;
    return reader->gmac == NULL || EVP_EncryptInit_ex2(reader->gmac, NULL, NULL, nonce, NULL) ||
           FAIL_GMAC(reader);
}

static bool end_pass(struct reader *reader)
{
    uint8_t tag[FINGERPRINT_BYTES];
    int none = 0;

    if (!EVP_EncryptFinal_ex(reader->gmac, tag, &none) ||
        EVP_CIPHER_CTX_ctrl(reader->gmac, EVP_CTRL_AEAD_GET_TAG, sizeof tag, tag) <= 0)
        return FAIL_GMAC(reader);
    if (!reader->has_fingerprint)
        memcpy(reader->fingerprint, tag, sizeof tag);
    reader->has_fingerprint = true;
    return CRYPTO_memcmp(reader->fingerprint, tag, sizeof tag) == 0 ||
           FAIL(reader->algorithm, PROV_R_FAILED_TO_SIGN,
                "the message changed while it was being signed");
}

static bool read_piece(struct reader *reader, uint64_t offset, struct bytes *piece)
{
    const cross_message_source source = reader->source;
    size_t length = 0;
    int taken = 0;

    if (offset == 0 && !start_pass(reader))
        return false;
    if (source.read(source.argument, offset, reader->piece, PIECE_BYTES, &length) <= 0 ||
        length > PIECE_BYTES)
        return FAIL(reader->algorithm, ERR_R_OPERATION_FAIL,
                    "the message cannot be read at byte %" PRIu64, offset);
    *piece = (struct bytes){reader->piece, length};
    if (reader->gmac == NULL)
        return true;
    if (length == 0)
        return end_pass(reader);
    return EVP_EncryptUpdate(reader->gmac, NULL, &taken, reader->piece, (int)length) ||
           FAIL_GMAC(reader);
}

bool input_piece(struct input input, uint64_t offset, struct bytes *piece)
{
    if (input.reader != NULL)
        return read_piece(input.reader, offset, piece);
    *piece = (struct bytes){input.message.data + offset, input.message.length - (size_t)offset};
    return true;
}
