/* What CROSS adds to the native scheme: the settings `engine` and `precompute`. */
#include "core/provider.h"
#include "schemes/cross_reserve.h"
#include "schemes/liboqs/liboqs.h"
#include "schemes/native.h"

static bool prepare(struct key *key)
{
    if (!native_prepare(key))
        return false;
    if (key->secret_key.data == NULL)
        return true;
    key->more_state =
        reserve_new(engine_key_native(key->state), key->algorithm->provider->settings.precompute);
    return key->more_state != NULL || FAIL_MEMORY(key->algorithm);
}

static void free_state(struct key *key)
{
    reserve_free(key->more_state);
    native_scheme.free_state(key);
}

static bool sign(struct key *key, struct input input, uint8_t *signature, size_t *length)
{
    uint8_t randomness[CROSS_MAX_RANDOMNESS_BYTES] = {0};
    bool drawn =
        algorithm_draw_random(key->algorithm, randomness, key->algorithm->randomness_bytes);
    bool done = drawn && reserve_sign(key->more_state, signature, input.message.data, randomness);

    OPENSSL_cleanse(randomness, sizeof randomness);
    if (done)
        *length = key->algorithm->signature.most;
    return done || (drawn && native_sign(key, input, signature, length));
}

static bool open_row(struct algorithm *algorithm)
{
    const struct settings *settings = &algorithm->provider->settings;

    if (settings->stock_engine)
        return algorithm_open_as(algorithm, &liboqs_scheme);

    struct native *native = native_open(algorithm, algorithm->name, 0);
    if (native == NULL)
        return false;
    native->bad_key = cross_status_text(CROSS_ERROR_KEY_ENCODING);
    if (settings->precompute != 0) {
        native->digester.suits = NULL; /* a commitment is finished with the digest */
        native->scheme.prepare = prepare;
        native->scheme.free_state = free_state;
        native->scheme.sign = sign;
    }
    return true;
}

const struct scheme cross_scheme = {.open = open_row};
