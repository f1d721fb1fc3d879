/* CROSS from libcross. A key is expanded once, when it is made or loaded. */
#include "engine.h"
#include "error.h"
#include "provider.h"

#include <openssl/rand.h>

static int reason_for(cross_status status)
{
    switch (status) {
    case CROSS_ERROR_MEMORY:
        return ERR_R_MALLOC_FAILURE;
    case CROSS_ERROR_KEY_ENCODING:
        return PROV_R_INVALID_KEY;
    case CROSS_ERROR_SIGNATURE:
        return PROV_R_INVALID_DATA;
    default:
        return ERR_R_OPERATION_FAIL;
    }
}

bool native_succeeded(const struct algorithm *algorithm, cross_status status)
{
    return status == CROSS_OK ||
           FAIL(algorithm, reason_for(status), "%s", cross_status_text(status));
}

static bool draw_random(const struct algorithm *algorithm, uint8_t *out, size_t length)
{
    return RAND_priv_bytes_ex(algorithm->provider->library, out, length,
                              algorithm_security_bits(algorithm)) > 0 ||
           FAIL(algorithm, PROV_R_ERROR_RETRIEVING_ENTROPY,
                "no random bytes: is the default provider active too?");
}

static bool open_set(struct algorithm *algorithm)
{
    algorithm->public_key_bytes = algorithm->set->public_key_bytes;
    algorithm->secret_key_bytes = algorithm->set->secret_key_bytes;
    algorithm->signature_bytes = algorithm->set->signature_bytes;
    return true;
}

static bool prepare(struct key *key)
{
    const struct algorithm *algorithm = key->algorithm;
    const cross_set *set = algorithm->set;

    if (key->secret_key == NULL)
        return native_succeeded(
            algorithm,
            cross_key_from_public(&key->expanded, set, key->public_key, set->public_key_bytes));
    return native_succeeded(algorithm, cross_key_from_secret(&key->expanded, set, key->secret_key,
                                                             set->secret_key_bytes)) &&
           key_adopt_public(key, cross_key_public(key->expanded));
}

static bool generate(struct key *key)
{
    return key_allocate_secret(key) &&
           draw_random(key->algorithm, key->secret_key, key->algorithm->secret_key_bytes) &&
           prepare(key);
}

static bool sign(struct key *key, uint8_t *signature, size_t *length, struct bytes digest)
{
    const struct algorithm *algorithm = key->algorithm;
    uint8_t randomness[CROSS_MAX_RANDOMNESS_BYTES];
    bool ok = draw_random(algorithm, randomness, algorithm->set->randomness_bytes) &&
              native_succeeded(algorithm, cross_hedge(key->expanded, randomness, digest.data)) &&
              native_succeeded(
                  algorithm, cross_sign_digest(key->expanded, signature, digest.data, randomness));

    OPENSSL_cleanse(randomness, sizeof randomness);
    if (ok)
        *length = algorithm->signature_bytes;
    return ok;
}

static bool verify(const struct key *key, struct bytes signature, struct bytes digest)
{
    return native_succeeded(key->algorithm, cross_verify_digest(key->expanded, signature.data,
                                                                signature.length, digest.data));
}

const struct engine native_engine = {
    .name = "native",
    .takes_digest = true,
    .backend = cross_backend_name,
    .open = open_set,
    .generate = generate,
    .prepare = prepare,
    .sign = sign,
    .verify = verify,
};
