/* The other schemes, and CROSS for comparison, from liboqs as it is: it draws its own randomness,
 * takes whole messages, and keeps its temporaries on the stack. */
#include "engine.h"
#include "error.h"

#include <oqs/oqs.h>
#include <string.h>

static const char *backend(void)
{
    return "liboqs-" OQS_VERSION_TEXT;
}

static bool open_scheme(struct algorithm *algorithm)
{
    OQS_init();
    algorithm->liboqs = OQS_SIG_new(algorithm->liboqs_name);
    if (algorithm->liboqs == NULL)
        return false;
    algorithm->public_key_bytes = algorithm->liboqs->length_public_key;
    algorithm->secret_key_bytes = algorithm->liboqs->length_secret_key;
    algorithm->signature_bytes = algorithm->liboqs->length_signature;
    algorithm->signature_may_be_shorter = strstr(algorithm->liboqs_name, "Falcon") != NULL;
    return true;
}

static void close_scheme(struct algorithm *algorithm)
{
    OQS_SIG_free(algorithm->liboqs);
}

static bool generate(struct key *key)
{
    if (!key_allocate_secret(key) || !key_allocate_public(key))
        return false;
    return OQS_SIG_keypair(key->algorithm->liboqs, key->public_key, key->secret_key) ==
               OQS_SUCCESS ||
           FAIL(key->algorithm, PROV_R_FAILED_TO_GENERATE_KEY, "liboqs could not make a key");
}

/* liboqs can neither derive a public key nor check one, so libcross does both. */
static bool prepare_cross(struct key *key)
{
    bool ok = native_engine.prepare(key);

    cross_key_free(key->expanded);
    key->expanded = NULL;
    return ok;
}

static bool secret_ends_with_public(const struct key *key)
{
    size_t secret_bytes = key->algorithm->secret_key_bytes;
    size_t public_bytes = key->algorithm->public_key_bytes;

    return secret_bytes > public_bytes &&
           CRYPTO_memcmp(key->secret_key + secret_bytes - public_bytes, key->public_key,
                         public_bytes) == 0;
}

static bool prepare(struct key *key)
{
    if (key->algorithm->set != NULL)
        return prepare_cross(key);
    if (key->secret_key == NULL || key->public_key == NULL)
        return true;
    /* A trial signature takes SPHINCS+ up to seconds. Its secret key holds the public one, which
     * shows that they belong together; the first real signature shows that the rest is intact. */
    if (secret_ends_with_public(key)) {
        atomic_store(&key->verify_next_signature, true);
        return true;
    }
    return key_check_pair(key);
}

static bool verify(const struct key *key, struct bytes signature, struct bytes message)
{
    return OQS_SIG_verify(key->algorithm->liboqs, message.data, message.length, signature.data,
                          signature.length, key->public_key) == OQS_SUCCESS ||
           FAIL(key->algorithm, PROV_R_INVALID_DATA, "the signature does not verify");
}

static bool sign(struct key *key, uint8_t *signature, size_t *length, struct bytes message)
{
    const struct algorithm *algorithm = key->algorithm;

    if (OQS_SIG_sign(algorithm->liboqs, signature, length, message.data, message.length,
                     key->secret_key) != OQS_SUCCESS)
        return FAIL(algorithm, PROV_R_FAILED_TO_SIGN, "liboqs cannot sign with this private key");
    if (!atomic_load(&key->verify_next_signature))
        return true;
    if (!verify(key, (struct bytes){signature, *length}, message)) {
        OPENSSL_cleanse(signature, *length);
        return FAIL(algorithm, PROV_R_INVALID_KEY, KEY_HALVES_DIFFER);
    }
    atomic_store(&key->verify_next_signature, false);
    return true;
}

const struct engine liboqs_engine = {
    .name = "liboqs",
    .backend = backend,
    .open = open_scheme,
    .close = close_scheme,
    .generate = generate,
    .prepare = prepare,
    .sign = sign,
    .verify = verify,
};
