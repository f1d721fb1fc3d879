#include "core/key.h"

#include "scheme.h"

#include <openssl/core_dispatch.h>
#include <string.h>

struct key *key_new(const struct algorithm *algorithm)
{
    struct key *key = OPENSSL_zalloc(sizeof *key);

    if (key == NULL) {
        (void)FAIL_MEMORY(algorithm);
        return NULL;
    }
    key->algorithm = algorithm;
    return key;
}

void key_empty(struct key *key)
{
    if (key->state != NULL)
        key->algorithm->scheme->free_state(key);
    OPENSSL_secure_clear_free(key->secret_key.data, key->secret_key.length);
    OPENSSL_free(key->public_key.data);
    *key = (struct key){.algorithm = key->algorithm, .holders = key->holders};
}

struct key *key_hold(struct key *key)
{
    if (key != NULL)
        key->holders++;
    return key;
}

void key_replace(struct key **held, struct key *key)
{
    (void)key_hold(key);
    key_free(*held);
    *held = key;
}

void key_free(struct key *key)
{
    if (key == NULL || key->holders-- != 0)
        return;
    key_empty(key);
    OPENSSL_free(key);
}

struct halves key_halves(const struct key *key, int selection)
{
    return (struct halves){selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY ? key_secret(key) : NO_BYTES,
                           selection & OSSL_KEYMGMT_SELECT_PUBLIC_KEY ? key_public(key) : NO_BYTES};
}

struct key *key_copy(const struct key *key, int selection)
{
    const struct halves halves = key_halves(key, selection);
    struct key *copy = key_new(key->algorithm);

    if (copy == NULL || (halves.secret_key.data == NULL && halves.public_key.data == NULL) ||
        key_fill(copy, halves.secret_key, halves.public_key))
        return copy;
    key_free(copy);
    return NULL;
}

static bool take(const struct key *key, struct buffer *half, uint8_t *memory, size_t length)
{
    *half = (struct buffer){memory, memory != NULL ? length : 0};
    return memory != NULL || FAIL_MEMORY(key->algorithm);
}

bool key_allocate_public(struct key *key, size_t length)
{
    return take(key, &key->public_key, OPENSSL_malloc(length), length);
}

bool key_allocate_secret(struct key *key, size_t length)
{
    OPENSSL_secure_clear_free(key->secret_key.data, key->secret_key.length);
    return take(key, &key->secret_key, OPENSSL_secure_malloc(length), length);
}

bool key_set_secret(struct key *key, struct bytes secret_key)
{
    if (!key_allocate_secret(key, secret_key.length))
        return false;
    memcpy(key->secret_key.data, secret_key.data, secret_key.length);
    return true;
}

bool key_adopt_public(struct key *key, struct bytes derived)
{
    if (key->public_key.data != NULL)
        return bytes_equal(key_public(key), derived) ||
               FAIL(key->algorithm, PROV_R_INVALID_KEY, KEY_HALVES_DIFFER);
    if (!key_allocate_public(key, derived.length))
        return false;
    memcpy(key->public_key.data, derived.data, derived.length);
    return true;
}

static bool check_length(const struct algorithm *algorithm, const char *half, struct bytes given,
                         struct lengths allowed)
{
    return given.data == NULL || algorithm_check_length(algorithm, PROV_R_INVALID_KEY_LENGTH, half,
                                                        given.length, allowed);
}

bool key_fill(struct key *key, struct bytes secret_key, struct bytes public_key)
{
    const struct algorithm *algorithm = key->algorithm;

    if (key->secret_key.data != NULL || key->public_key.data != NULL)
        return FAIL(algorithm, PROV_R_INVALID_KEY, "a key cannot be changed once it is set");
    if (secret_key.data == NULL && public_key.data == NULL)
        return FAIL(algorithm, PROV_R_MISSING_KEY, "neither a private nor a public key was given");
    if (!check_length(algorithm, "private key", secret_key, algorithm->secret_key) ||
        !check_length(algorithm, "public key", public_key, algorithm->public_key))
        return false;
    if ((secret_key.data == NULL || key_set_secret(key, secret_key)) &&
        (public_key.data == NULL || key_adopt_public(key, public_key)) &&
        algorithm->scheme->prepare(key))
        return true;
    key_empty(key);
    return false;
}

bool key_check_by_signing(struct key *key)
{
    /* Long enough to serve as a digest too. The signature is thrown away. */
    static const uint8_t trial[MAX_DIGEST_BYTES] = "pairwise consistency test";
    const struct algorithm *algorithm = key->algorithm;
    const struct scheme *scheme = algorithm->scheme;
    const struct input input = {
        .message = {trial, scheme->digester != NULL ? algorithm->digest_bytes : sizeof trial},
        .is_digest = scheme->digester != NULL};
    uint8_t *signature = OPENSSL_malloc(algorithm->signature.most);
    size_t length = 0;

    if (signature == NULL)
        return FAIL_MEMORY(algorithm);

    bool ok = scheme->sign(key, input, signature, &length) &&
              (scheme->verify(key, input, (struct bytes){signature, length}) ||
               FAIL(algorithm, PROV_R_INVALID_KEY, KEY_HALVES_DIFFER));
    OPENSSL_clear_free(signature, algorithm->signature.most);
    return ok;
}

bool key_check_by_exchange(struct key *key)
{
    const struct algorithm *algorithm = key->algorithm;
    size_t secret_bytes = algorithm->shared_secret_bytes;
    size_t all_bytes = 2 * secret_bytes + algorithm->ciphertext_bytes;
    uint8_t *sent = OPENSSL_malloc(all_bytes);

    if (sent == NULL)
        return FAIL_MEMORY(algorithm);

    uint8_t *received = sent + secret_bytes;
    uint8_t *ciphertext = received + secret_bytes;
    bool ok = algorithm->scheme->encapsulate(key, ciphertext, sent) &&
              algorithm->scheme->decapsulate(key, ciphertext, received) &&
              (CRYPTO_memcmp(sent, received, secret_bytes) == 0 ||
               FAIL(algorithm, PROV_R_INVALID_KEY, KEY_HALVES_DIFFER));
    OPENSSL_clear_free(sent, all_bytes);
    return ok;
}

struct bytes key_public(const struct key *key)
{
    return BYTES_OF(key->public_key);
}

struct bytes key_secret(const struct key *key)
{
    return BYTES_OF(key->secret_key);
}

size_t key_signature_bytes(const struct key *key)
{
    return key->signature_bytes != 0 ? key->signature_bytes : key->algorithm->signature.most;
}

unsigned key_category(const struct key *key)
{
    return key->category != 0 ? key->category : key->algorithm->category;
}

bool key_require(const struct key *key, int selection)
{
    if ((selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY) && key->secret_key.data == NULL)
        return FAIL(key->algorithm, PROV_R_NOT_A_PRIVATE_KEY, "the key has no private half");
    if ((selection & OSSL_KEYMGMT_SELECT_PUBLIC_KEY) && key->public_key.data == NULL)
        return FAIL(key->algorithm, PROV_R_NOT_A_PUBLIC_KEY, "the key has no public half");
    return true;
}
