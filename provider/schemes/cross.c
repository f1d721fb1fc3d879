/* CROSS from libcross. */
#include "core/provider.h"
#include "schemes/cross_reserve.h"
#include "schemes/cross_status.h"
#include "schemes/engines.h"
#include "schemes/liboqs/liboqs.h"
#include "schemes/oqs_encoding.h"

#include <stdatomic.h>

_Static_assert(CROSS_MAX_DIGEST_BYTES <= MAX_DIGEST_BYTES, "a digest must fit its buffer");

struct state {
    /* A public key is expanded when it first verifies. Many never do: a server's own chain, the
     * other roots of a trust store, the certificate in a resumed session. */
    _Atomic(cross_key *) expanded;
    struct reserve *reserve; /* with `precompute` */
};

static const cross_set *set_of(const struct algorithm *algorithm)
{
    return algorithm->detail;
}

static bool open_set(struct algorithm *algorithm)
{
    const cross_set *set = cross_set_by_name(algorithm->variant);

    if (algorithm->provider->settings.stock_engine)
        return algorithm_open_as(algorithm, &liboqs_cross_scheme);
    if (set == NULL)
        return false;
    algorithm->detail = (void *)set;
    algorithm->public_key = EXACTLY(set->public_key_bytes);
    algorithm->secret_key = EXACTLY(set->secret_key_bytes);
    algorithm->signature = EXACTLY(set->signature_bytes);
    algorithm->digest_bytes = set->digest_bytes;
    return true;
}

/* NULL after an error. Of threads that race to expand a key, the first to finish wins. */
static const cross_key *expanded(const struct key *key)
{
    const struct algorithm *algorithm = key->algorithm;
    struct state *state = key->state;
    cross_key *first = atomic_load(&state->expanded);

    if (first != NULL)
        return first;

    unsigned threads = algorithm->provider->settings.threads;
    const cross_key_options options = {
        .secret_alloc = engine_allocate_secret,
        .secret_free = engine_free_secret,
        .threads = threads,
        .parallel_for = threads > 1 ? engine_parallel_for : NULL,
    };
    cross_key *own = NULL;
    cross_status status =
        key->secret_key.data != NULL
            ? cross_key_from_secret_with(&own, set_of(algorithm), key->secret_key.data,
                                         key->secret_key.length, &options)
            : cross_key_from_public_with(&own, set_of(algorithm), key->public_key.data,
                                         key->public_key.length, &options);
    if (!cross_succeeded(algorithm, status))
        return NULL;
    if (atomic_compare_exchange_strong(&state->expanded, &first, own))
        return own;
    cross_key_free(own);
    return first;
}

static bool prepare(struct key *key)
{
    const struct algorithm *algorithm = key->algorithm;
    const cross_set *set = set_of(algorithm);
    unsigned precompute = algorithm->provider->settings.precompute;
    struct state *state = OPENSSL_zalloc(sizeof *state);

    if (state == NULL)
        return FAIL_MEMORY(algorithm);
    key->state = state;
    if (key->secret_key.data == NULL)
        return cross_succeeded(
            algorithm, cross_check_public_key(set, key->public_key.data, key->public_key.length));

    const cross_key *pair = expanded(key);
    if (pair == NULL ||
        !key_adopt_public(key, (struct bytes){cross_key_public(pair), set->public_key_bytes}))
        return false;
    if (precompute == 0)
        return true;
    state->reserve = reserve_new(pair, precompute);
    return state->reserve != NULL || FAIL_MEMORY(algorithm);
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
    struct state *state = key->state;

    reserve_free(state->reserve);
    cross_key_free(state->expanded);
    OPENSSL_free(state);
}

static bool sign_afresh(const struct key *key, uint8_t *signature, const uint8_t *digest,
                        uint8_t *randomness)
{
    const cross_key *pair = expanded(key);

    return cross_succeeded(key->algorithm, cross_hedge(pair, randomness, digest)) &&
           cross_succeeded(key->algorithm, cross_sign_digest(pair, signature, digest, randomness));
}

static bool sign(struct key *key, struct input input, uint8_t *signature, size_t *length)
{
    const struct state *state = key->state;
    const uint8_t *digest = input.message.data;
    uint8_t randomness[CROSS_MAX_RANDOMNESS_BYTES] = {0};
    bool ok =
        algorithm_draw_random(key->algorithm, randomness,
                              set_of(key->algorithm)->randomness_bytes) &&
        ((state->reserve != NULL && reserve_sign(state->reserve, signature, digest, randomness)) ||
         sign_afresh(key, signature, digest, randomness));

    OPENSSL_cleanse(randomness, sizeof randomness);
    if (ok)
        *length = key->algorithm->signature.most;
    return ok;
}

static bool verify(struct key *key, struct input input, struct bytes signature)
{
    const cross_key *verifier = expanded(key);

    return verifier != NULL &&
           cross_succeeded(
               key->algorithm,
               cross_verify_digest(verifier, signature.data, signature.length, input.message.data));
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
