/* oqs-provider's hybrid signatures. Both halves sign the message as it is, so each is also a valid
 * signature alone. */
#include "schemes/composite/signature.h"
#include "schemes/oqs_encoding.h"

static bool open_row(struct algorithm *algorithm)
{
    return pair_open(algorithm, LAYOUT_OQS, pair_open_signatures);
}

/* Only the post-quantum half's public key follows the secret key. */
static bool encode_private(const struct key *key, struct buffer *out)
{
    struct key stored = *key;

    stored.public_key = pair_part(key, POST_QUANTUM)->public_key;
    return oqs_encode_private(&stored, out);
}

static bool decode_private(struct key *key, struct bytes der)
{
    const struct algorithm *post_quantum = pairing_of(key)->of[POST_QUANTUM];
    size_t secret_bytes = post_quantum->secret_key.most;
    size_t public_bytes = post_quantum->public_key.most;
    struct bytes content;
    struct parts parts;

    if (!oqs_unwrap_private(key->algorithm, der, &content) ||
        !pair_split(key->algorithm, "private key", content,
                    (struct lengths){secret_bytes, secret_bytes + public_bytes}, &parts))
        return false;
    if (parts.of[POST_QUANTUM].length != secret_bytes + public_bytes)
        return key_fill(key, content, NO_BYTES);
    /* key_fill would want the whole public key, and this is only a part of it. */
    content.length -= public_bytes;
    const struct parts public_key = {{{content.data + content.length, public_bytes}, NO_BYTES}};
    return algorithm_check_length(key->algorithm, PROV_R_INVALID_KEY_LENGTH, "private key",
                                  content.length, key->algorithm->secret_key) &&
           key_set_secret(key, content) && pair_prepare_with(key, public_key);
}

static bool sign(struct key *key, struct input input, uint8_t *signature, size_t *length)
{
    struct bytes context;

    return pair_read_context(key->algorithm, input, &context) &&
           pair_sign(key, input, context, signature, length);
}

static bool verify(struct key *key, struct input input, struct bytes signature)
{
    struct bytes context;

    return pair_read_context(key->algorithm, input, &context) &&
           pair_verify(key, input, context, signature);
}

const struct scheme hybrid_scheme = {
    .open = open_row,
    .close = pair_close,
    .generate = pair_generate,
    .prepare = pair_prepare,
    .check = pair_check,
    .free_state = pair_free_state,
    .encode_private = encode_private,
    .decode_private = decode_private,
    .signature_options = context_string_only,
    .tls_on_request = true,
    .sign = sign,
    .verify = verify,
};
