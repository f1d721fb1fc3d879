#include "operations/message.h"

#include <openssl/buffer.h>
#include <string.h>

#define FAIL_PREHASH(message) FAIL((message)->key->algorithm, ERR_R_EVP_LIB, "the digest failed")

static const struct digester *digester(const struct message *message)
{
    return message->key->algorithm->scheme->digester;
}

static bool digest_piece(struct message *message, struct bytes piece)
{
    if (message->digester_state == NULL)
        message->digester_state = digester(message)->start(message->key, message->options);
    if (message->digester_state == NULL)
        return FAIL_MEMORY(message->key->algorithm);
    return digester(message)->add(message->digester_state, piece);
}

static bool take_digest(struct message *message, struct gathered *out)
{
    out->input = (struct input){.message = {out->digest, message->key->algorithm->digest_bytes},
                                .options = message->options,
                                .is_digest = true};
    return digester(message)->finish(message->digester_state, out->digest);
}

bool message_whole(const struct key *key, const OSSL_PARAM options[], struct bytes whole,
                   struct gathered *out)
{
    struct message message = {.key = key, .options = options};

    /* An empty message may come as NULL, which a scheme might hand to memcpy. */
    if (whole.length == 0)
        whole.data = out->digest;
    out->input = (struct input){.message = whole, .options = options};
    if (digester(&message) == NULL || digester(&message)->suits != NULL)
        return true;

    bool ok = digest_piece(&message, whole) && take_digest(&message, out);
    message_clear(&message);
    return ok;
}

bool message_start(struct message *message, const struct key *key, const OSSL_PARAM options[],
                   const EVP_MD *prehash)
{
    message_clear(message);
    message->key = key;
    message->options = options;
    if (prehash == NULL)
        return true;
    message->prehash = EVP_MD_CTX_new();
    return (message->prehash != NULL && EVP_DigestInit_ex2(message->prehash, prehash, NULL)) ||
           FAIL_PREHASH(message);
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
        !BUF_MEM_grow(message->kept, before + piece.length))
        return FAIL(message->key->algorithm, ERR_R_MALLOC_FAILURE,
                    "the scheme needs the whole message in memory, and it does not fit");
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

    const struct digester *hash = digester(message);
    bool hashes = hash != NULL && (hash->suits == NULL || hash->suits(message->options));
    return hashes ? digest_piece(message, piece) : keep(message, piece);
}

bool message_finish(struct message *message, struct gathered *out)
{
    unsigned length = 0;

    if (message->digester_state != NULL)
        return take_digest(message, out);
    if (message->prehash == NULL)
        return message_whole(message->key, message->options, kept_bytes(message), out);
    if (!EVP_DigestFinal_ex(message->prehash, out->prehash, &length))
        return FAIL_PREHASH(message);
    return message_whole(message->key, message->options, (struct bytes){out->prehash, length}, out);
}

static bool add_all(struct message *message, struct input input)
{
    struct bytes piece;

    for (uint64_t offset = 0; input_piece(input, offset, &piece); offset += piece.length) {
        if (piece.length == 0)
            return true;
        if (!message_add(message, piece))
            break;
    }
    return false;
}

bool message_from_source(struct message *message, cross_message_source source, bool signing,
                         struct gathered *out)
{
    enum reading reading =
        message->prehash != NULL ? READS_WHOLE : message->key->algorithm->scheme->reading;
    struct reader *reader =
        reader_new(message->key->algorithm, source, signing && reading == READS_AGAIN);

    if (reader == NULL)
        return false;
    if (reading != READS_WHOLE) {
        message->reader = reader;
        out->input = (struct input){.options = message->options, .reader = reader};
        return true;
    }

    bool ok = add_all(message, (struct input){.reader = reader}) && message_finish(message, out);
    reader_free(reader);
    return ok;
}

bool message_copy(struct message *copy, const OSSL_PARAM options[], const struct message *message)
{
    copy->key = message->key;
    copy->options = options;
    if (message->digester_state != NULL) {
        copy->digester_state = digester(message)->copy(message->digester_state);
        return copy->digester_state != NULL || FAIL_MEMORY(message->key->algorithm);
    }
    if (message->prehash == NULL)
        return message->kept == NULL || keep(copy, kept_bytes(message));
    copy->prehash = EVP_MD_CTX_new();
    return (copy->prehash != NULL && EVP_MD_CTX_copy_ex(copy->prehash, message->prehash)) ||
           FAIL_PREHASH(message);
}

void message_clear(struct message *message)
{
    EVP_MD_CTX_free(message->prehash);
    if (message->digester_state != NULL)
        digester(message)->end(message->digester_state);
    BUF_MEM_free(message->kept);
    reader_free(message->reader);
    *message = (struct message){0};
}
