#include "schemes/stateful/message.h"

#include "schemes/stateful/secret.h"

/* A second hash halves the speed, so it is given up on a message that is longer than this. */
enum { MOST_SHA256_BYTES = 64 << 20 };

struct pass {
    struct input input;
    uint64_t offset;
    EVP_MD_CTX *sha256;
    bool has_sha256; /* of all that has been read */
};

static bool next_piece(void *context, const uint8_t **data, size_t *length)
{
    struct pass *pass = context;
    struct bytes piece;

    if (!input_piece(pass->input, pass->offset, &piece))
        return false;
    pass->offset += piece.length;
    pass->has_sha256 = pass->has_sha256 && pass->offset <= MOST_SHA256_BYTES &&
                       EVP_DigestUpdate(pass->sha256, piece.data, piece.length);
    *data = piece.data;
    *length = piece.length;
    return true;
}

/* input_piece has raised its own error. */
static bool succeeded(const struct algorithm *algorithm, int reason, stateful_status status)
{
    return status != STATEFUL_ERROR_READ && engine_succeeded(algorithm, reason, status);
}

bool message_hash(const struct algorithm *algorithm, const stateful_params *params,
                  stateful_signer *signer, uint64_t index, struct input input,
                  struct message_digest *digest)
{
    struct pass pass = {input, 0, checksum_begin(algorithm), true};

    if (pass.sha256 == NULL)
        return false;

    stateful_status status = stateful_hash_message(signer, index, &digest->salted,
                                                   &(stateful_reader){next_piece, &pass});
    digest->params = params;
    digest->has_sha256 = pass.has_sha256 && EVP_DigestFinal_ex(pass.sha256, digest->sha256, NULL);
    EVP_MD_CTX_free(pass.sha256);
    return succeeded(algorithm, PROV_R_FAILED_TO_SIGN, status);
}

bool message_verify(struct key *key, struct input input, struct bytes signature)
{
    struct pass pass = {.input = input};

    return succeeded(key->algorithm, PROV_R_INVALID_DATA,
                     stateful_verify_pieces(scheme_of(key->algorithm), signature.data,
                                            signature.length, &(stateful_reader){next_piece, &pass},
                                            key->public_key.data, key->public_key.length));
}
