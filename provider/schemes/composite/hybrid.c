/* oqs-provider's hybrid signatures. Both halves sign the message as it is, so each is also a valid
 * signature alone. */
#include "core/provider.h"
#include "schemes/composite/mldsa.h"
#include "schemes/composite/pair.h"
#include "schemes/oqs_encoding.h"

#include <openssl/core_names.h>
#include <openssl/params.h>
#include <string.h>

static bool open_row(struct algorithm *algorithm)
{
    return pair_open(algorithm, LAYOUT_OQS);
}

/* Only the post-quantum half's public key follows the secret key. */
static bool encode_private(const struct key *key, struct buffer *out)
{
    const struct pair *pair = key->state;
    struct key stored = *key;

    stored.public_key = pair->post_quantum->public_key;
    return oqs_encode_private(&stored, out);
}

static bool decode_private(struct key *key, struct bytes der)
{
    const struct algorithm *post_quantum = pairing_of(key)->post_quantum;
    size_t secret_bytes = post_quantum->secret_key.most;
    size_t public_bytes = post_quantum->public_key.most;
    struct bytes content;
    struct parts parts;

    if (!oqs_unwrap_private(key->algorithm, der, &content) ||
        !pair_split(key->algorithm, "private key", content,
                    (struct lengths){secret_bytes, secret_bytes + public_bytes}, &parts))
        return false;
    if (parts.post_quantum.length != secret_bytes + public_bytes)
        return key_fill(key, content, NO_BYTES);
    /* key_fill would want the whole public key, and this is only a part of it. */
    if (!algorithm_check_length(key->algorithm, PROV_R_INVALID_KEY_LENGTH, "private key",
                                content.length - public_bytes, key->algorithm->secret_key) ||
        !key_allocate_secret(key, content.length - public_bytes))
        return false;
    memcpy(key->secret_key.data, content.data, key->secret_key.length);
    return pair_prepare_secret(key,
                               (struct bytes){content.data + key->secret_key.length, public_bytes});
}

static bool sign(struct key *key, struct input input, uint8_t *signature, size_t *length)
{
    struct bytes context;

    return pair_read_context(key->algorithm, input, &context) &&
           pair_sign(key, input.message, context, signature, length);
}

/* `digest` may be NULL. Otherwise RSA expects its DigestInfo around the hash. */
static bool signs_hash_itself(const struct key *key, const char *digest, struct bytes hash,
                              struct bytes signature)
{
    const struct pair *pair = key->state;
    const struct lengths allowed = pairing_of(key)->classical.kind->signature;
    OSSL_PARAM params[] = {OSSL_PARAM_END, OSSL_PARAM_END};

    if (signature.length < allowed.least || signature.length > allowed.most)
        return false;
    if (digest != NULL)
        params[0] =
            OSSL_PARAM_construct_utf8_string(OSSL_SIGNATURE_PARAM_DIGEST, (char *)digest, 0);
    (void)ERR_set_mark();

    EVP_PKEY_CTX *context =
        EVP_PKEY_CTX_new_from_pkey(key->algorithm->provider->library, pair->classical, NULL);
    bool ok =
        context != NULL && EVP_PKEY_verify_init_ex(context, params) > 0 &&
        EVP_PKEY_verify(context, signature.data, signature.length, hash.data, hash.length) == 1;
    EVP_PKEY_CTX_free(context);
    (void)ERR_pop_to_mark();
    return ok;
}

/* Given a finished hash, as by `cms -noattr`, oqs-provider 0.12 has the classical half sign it as
 * it is, where earlier versions hash it again. Only a hash may be taken so: anyone can make an
 * ECDSA signature of some string of bytes. */
static bool verify(struct key *key, struct input input, struct bytes signature)
{
    const struct classical *half = &pairing_of(key)->classical;
    const bool is_rsa = strcmp(half->kind->type, "RSA") == 0;
    struct bytes context;
    struct bytes classical;

    if (!pair_read_context(key->algorithm, input, &context) ||
        !pair_verify_post_quantum(key, input.message, context, signature, &classical))
        return false;
    if (input.is_callers_hash &&
        (signs_hash_itself(key, NULL, input.message, classical) ||
         (is_rsa && signs_hash_itself(key, half->digest, input.message, classical))))
        return true;
    return pair_verify_classical(key, input.message, classical);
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
