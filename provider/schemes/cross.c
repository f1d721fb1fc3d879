/* CROSS from libcross. A key is expanded once, when it is made or loaded. */
#include "schemes/cross_status.h"
#include "schemes/liboqs.h"
#include "schemes/oqs_encoding.h"

_Static_assert(CROSS_MAX_DIGEST_BYTES <= MAX_DIGEST_BYTES, "a digest must fit its buffer");

static const cross_set *set_of(const struct algorithm *algorithm)
{
    return algorithm->detail;
}

static bool open_set(struct algorithm *algorithm)
{
    const cross_set *set = cross_set_by_name(algorithm->variant);

    if (set == NULL)
        return false;
    algorithm->detail = (void *)set;
    algorithm->public_key = EXACTLY(set->public_key_bytes);
    algorithm->secret_key = EXACTLY(set->secret_key_bytes);
    algorithm->signature = EXACTLY(set->signature_bytes);
    algorithm->digest_bytes = set->digest_bytes;
    return true;
}

static bool prepare(struct key *key)
{
    const struct algorithm *algorithm = key->algorithm;
    const cross_set *set = set_of(algorithm);
    const uint8_t *secret_key = key->secret_key.data;
    cross_key *expanded = NULL;
    cross_status status =
        secret_key != NULL
            ? cross_key_from_secret(&expanded, set, secret_key, set->secret_key_bytes)
            : cross_key_from_public(&expanded, set, key->public_key.data, set->public_key_bytes);

    key->state = expanded;
    return cross_succeeded(algorithm, status) &&
           key_adopt_public(key, (struct bytes){cross_key_public(expanded), set->public_key_bytes});
}

static bool generate(struct key *key, const OSSL_PARAM options[])
{
    (void)options;
    return key_allocate_secret(key, key->algorithm->secret_key.most) &&
           algorithm_draw_random(key->algorithm, key->secret_key.data, key->secret_key.length) &&
           prepare(key);
}

static void free_state(struct key *key)
{
    cross_key_free(key->state);
}

static bool sign(struct key *key, struct input input, uint8_t *signature, size_t *length)
{
    const struct algorithm *algorithm = key->algorithm;
    const uint8_t *digest = input.message.data;
    uint8_t randomness[CROSS_MAX_RANDOMNESS_BYTES];
    bool ok =
        algorithm_draw_random(algorithm, randomness, set_of(algorithm)->randomness_bytes) &&
        cross_succeeded(algorithm, cross_hedge(key->state, randomness, digest)) &&
        cross_succeeded(algorithm, cross_sign_digest(key->state, signature, digest, randomness));

    OPENSSL_cleanse(randomness, sizeof randomness);
    if (ok)
        *length = algorithm->signature.most;
    return ok;
}

static bool verify(struct key *key, struct input input, struct bytes signature)
{
    return cross_succeeded(
        key->algorithm,
        cross_verify_digest(key->state, signature.data, signature.length, input.message.data));
}

static void *start_digest(const struct algorithm *algorithm)
{
    cross_message *state = OPENSSL_malloc(sizeof *state);

    if (state != NULL)
        cross_message_init(state, set_of(algorithm));
    return state;
}

static void *copy_digest(const void *state)
{
    return OPENSSL_memdup(state, sizeof(cross_message));
}

static bool add_to_digest(void *state, struct bytes piece)
{
    cross_message_update(state, piece.data, piece.length);
    return true;
}

static bool finish_digest(void *state, uint8_t *digest)
{
    cross_message_digest(state, digest);
    return true;
}

static void end_digest(void *state)
{
    OPENSSL_clear_free(state, sizeof(cross_message));
}

static const struct digester digester = {start_digest, copy_digest, add_to_digest, finish_digest,
                                         end_digest};

const struct scheme cross_scheme = {
    .stock = &liboqs_cross_scheme,
    .open = open_set,
    .secret_is_seed = true,
    .generate = generate,
    .prepare = prepare,
    .check = key_check_by_signing,
    .free_state = free_state,
    .encode_private = oqs_encode_private,
    .decode_private = oqs_decode_private,
    .digester = &digester,
    .sign = sign,
    .verify = verify,
};
