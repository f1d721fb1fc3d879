#include "schemes/stateful/message.h"

#include "schemes/stateful/digest.h"
#include "schemes/stateful/secret.h"

struct pass {
    struct input input;
    uint64_t offset;
    struct digest *digest; /* NULL to verify */
};

static bool next_piece(void *context, const uint8_t **data, size_t *length)
{
    struct pass *pass = context;
    struct bytes piece;

    if (!input_piece(pass->input, pass->offset, &piece))
        return false;
    if (pass->digest != NULL)
        digest_add(pass->digest, piece);
    pass->offset += piece.length;
    *data = piece.data;
    *length = piece.length;
    return true;
}

/* input_piece has raised its own error. */
static bool succeeded(const struct algorithm *algorithm, int reason, stateful_status status)
{
    return status != STATEFUL_ERROR_READ && engine_succeeded(algorithm, reason, status);
}

bool message_hash(const struct algorithm *algorithm, stateful_signer *signer, uint64_t index,
                  struct input input, uint8_t *hash, uint8_t *digest)
{
    struct pass pass = {input, 0, digest_begin(algorithm)};

    if (pass.digest == NULL)
        return false;

    stateful_status status =
        stateful_hash_message(signer, index, hash, &(stateful_reader){next_piece, &pass});
    return digest_end(pass.digest, digest) && succeeded(algorithm, PROV_R_FAILED_TO_SIGN, status);
}

bool message_verify(struct key *key, struct input input, struct bytes signature)
{
    struct pass pass = {input, 0, NULL};

    return succeeded(key->algorithm, PROV_R_INVALID_DATA,
                     stateful_verify_pieces(scheme_of(key->algorithm), signature.data,
                                            signature.length, &(stateful_reader){next_piece, &pass},
                                            key->public_key.data, key->public_key.length));
}
