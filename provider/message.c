#include "message.h"

#include "engine.h"
#include "error.h"

#include <openssl/buffer.h>
#include <string.h>

#define FAIL_PREHASH(message) FAIL((message)->algorithm, ERR_R_EVP_LIB, "the digest failed")

static void take_digest(const struct algorithm *algorithm, const cross_message *hash,
                        struct engine_input *out)
{
    cross_message_digest(hash, out->digest);
    out->bytes = (struct bytes){out->digest, algorithm->set->digest_bytes};
}

void message_whole(const struct algorithm *algorithm, struct bytes whole, struct engine_input *out)
{
    cross_message hash;

    /* An empty message may come as NULL, which liboqs would hand to memcpy. */
    out->bytes = whole.length != 0 ? whole : (struct bytes){out->digest, 0};
    if (!algorithm->engine->takes_digest)
        return;
    cross_message_init(&hash, algorithm->set);
    cross_message_update(&hash, out->bytes.data, out->bytes.length);
    take_digest(algorithm, &hash, out);
}

bool message_start(struct message *message, const struct algorithm *algorithm,
                   const EVP_MD *prehash)
{
    message_clear(message);
    message->algorithm = algorithm;
    if (prehash != NULL) {
        message->prehash = EVP_MD_CTX_new();
        return (message->prehash != NULL && EVP_DigestInit_ex2(message->prehash, prehash, NULL)) ||
               FAIL_PREHASH(message);
    }
    if (algorithm->engine->takes_digest)
        cross_message_init(&message->hash, algorithm->set);
    return true;
}

static struct bytes kept_bytes(const struct message *message)
{
    const BUF_MEM *kept = message->kept;

    return kept != NULL ? (struct bytes){(const uint8_t *)kept->data, kept->length} : NO_BYTES;
}

static bool keep(struct message *message, struct bytes piece)
{
    size_t before = kept_bytes(message).length;

    if (message->kept == NULL)
        message->kept = BUF_MEM_new();
    if (message->kept == NULL || piece.length > SIZE_MAX - before ||
        !BUF_MEM_grow_clean(message->kept, before + piece.length))
        return FAIL(message->algorithm, ERR_R_MALLOC_FAILURE,
                    "liboqs needs the whole message in memory, and it does not fit");
    memcpy(message->kept->data + before, piece.data, piece.length);
    return true;
}

bool message_add(struct message *message, struct bytes piece)
{
    if (piece.length == 0)
        return true;
    if (message->prehash != NULL)
        return EVP_DigestUpdate(message->prehash, piece.data, piece.length) ||
               FAIL_PREHASH(message);
    if (!message->algorithm->engine->takes_digest)
        return keep(message, piece);
    cross_message_update(&message->hash, piece.data, piece.length);
    return true;
}

bool message_finish(struct message *message, struct engine_input *out)
{
    const struct algorithm *algorithm = message->algorithm;
    unsigned length = 0;

    if (message->prehash != NULL) {
        if (!EVP_DigestFinal_ex(message->prehash, out->prehash, &length))
            return FAIL_PREHASH(message);
        message_whole(algorithm, (struct bytes){out->prehash, length}, out);
    } else if (algorithm->engine->takes_digest) {
        take_digest(algorithm, &message->hash, out);
    } else {
        message_whole(algorithm, kept_bytes(message), out);
    }
    return true;
}

bool message_copy(struct message *copy, const struct message *message)
{
    copy->algorithm = message->algorithm;
    copy->hash = message->hash;
    if (message->prehash == NULL)
        return message_add(copy, kept_bytes(message));
    copy->prehash = EVP_MD_CTX_new();
    return (copy->prehash != NULL && EVP_MD_CTX_copy_ex(copy->prehash, message->prehash)) ||
           FAIL_PREHASH(message);
}

void message_clear(struct message *message)
{
    EVP_MD_CTX_free(message->prehash);
    BUF_MEM_free(message->kept);
    OPENSSL_cleanse(message, sizeof *message);
    *message = (struct message){0};
}
