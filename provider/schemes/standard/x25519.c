/* X25519 as OpenSSL presents it, and as the KEM that a hybrid makes of it. */
#include "schemes/oqs_encoding.h"
#include "schemes/standard/s2n_bignum.h"
#include "schemes/standard/standard.h"

#include <pthread.h>

/* s2n-bignum's frames, which it does not wipe, take under 700 bytes. */
enum { STACK_BYTES = 1024 };

static struct x25519_code code;

static void choose_code(void)
{
    code = x25519_code_for_this_cpu();
}

static bool open_curve(struct algorithm *algorithm)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    algorithm->public_key = algorithm->secret_key = EXACTLY(X25519_BYTES);
    algorithm->ciphertext_bytes = algorithm->shared_secret_bytes = X25519_BYTES;
    algorithm->key_bits = 253;
    return pthread_once(&once, choose_code) == 0 && code.any_point != NULL;
}

__attribute__((noinline, no_sanitize("address"))) static void wipe_stack(void)
{
    uint8_t frames[STACK_BYTES];

    OPENSSL_cleanse(frames, sizeof frames);
}

/* Clamped, as OpenSSL's new keys are. */
static bool draw_scalar(const struct algorithm *algorithm, uint8_t *scalar)
{
    if (!algorithm_draw_random(algorithm, scalar, X25519_BYTES))
        return false;
    scalar[0] &= 0xf8;
    scalar[X25519_BYTES - 1] = (scalar[X25519_BYTES - 1] & 0x7f) | 0x40;
    return true;
}

static bool derive_public(struct key *key)
{
    uint8_t point[X25519_BYTES];

    if (key->secret_key.data == NULL)
        return true;
    code.base_point(point, key->secret_key.data);
    wipe_stack();
    return key_adopt_public(key, (struct bytes){point, sizeof point});
}

/* OpenSSL takes two halves as they come, and leaves comparing them to EVP_PKEY_check. */
static bool prepare(struct key *key)
{
    return key->public_key.data != NULL || derive_public(key);
}

/* RFC 8410: one more OCTET STRING. */
static bool decode_private(struct key *key, struct bytes der)
{
    struct bytes scalar;

    return oqs_unwrap_private(key->algorithm, der, &scalar) && key_fill(key, scalar, NO_BYTES);
}

static bool generate(struct key *key, const OSSL_PARAM options[])
{
    (void)options;
    return key_allocate_secret(key, X25519_BYTES) &&
           draw_scalar(key->algorithm, key->secret_key.data) && derive_public(key);
}

/* RFC 7748, section 6.1: a point of small order gives zeros, which are refused. */
static bool multiply(const struct algorithm *algorithm, const uint8_t *scalar, const uint8_t *point,
                     uint8_t *shared_secret)
{
    static const uint8_t zeros[X25519_BYTES];

    code.any_point(shared_secret, scalar, point);
    wipe_stack();
    return CRYPTO_memcmp(shared_secret, zeros, sizeof zeros) != 0 ||
           FAIL(algorithm, PROV_R_FAILED_DURING_DERIVATION,
                "the peer's X25519 half gives no shared secret");
}

static bool derive(const struct key *key, const uint8_t *peer, uint8_t *shared_secret)
{
    return multiply(key->algorithm, key->secret_key.data, peer, shared_secret);
}

static bool encapsulate(const struct key *key, uint8_t *ciphertext, uint8_t *shared_secret)
{
    uint8_t scalar[X25519_BYTES];
    bool ok = draw_scalar(key->algorithm, scalar);

    if (ok)
        code.base_point(ciphertext, scalar);
    ok = ok && multiply(key->algorithm, scalar, key->public_key.data, shared_secret);
    OPENSSL_cleanse(scalar, sizeof scalar);
    return ok;
}

const struct scheme x25519_scheme = {
    .open = open_curve,
    .stands_in = true,
    .generate = generate,
    .prepare = prepare,
    .decode_private = decode_private,
    .derive = derive,
};

const struct scheme x25519_part_scheme = {
    .open = open_curve,
    .generate = generate,
    .prepare = derive_public,
    .encapsulate = encapsulate,
    .decapsulate = derive,
};
