/* ECDH as a KEM: the ciphertext is a fresh public key, and the secret is the full-width x. */
#include "core/provider.h"
#include "schemes/classical/format.h"
#include "schemes/groups/parts.h"
#include "schemes/standard/standard.h"

#include <string.h>

static struct classical curve_of(const struct algorithm *algorithm)
{
    return (struct classical){
        .algorithm = algorithm, .kind = algorithm->detail, .secret_holds_public = true};
}

static bool open_curve(struct algorithm *algorithm)
{
    const struct classical_kind *kind = classical_kind_named(algorithm->variant);

    if (kind == NULL)
        return false;
    if (strcmp(kind->name, "X25519") == 0 && standard_is_on(algorithm->provider, kind->name))
        return algorithm_open_as(algorithm, &x25519_part_scheme);
    algorithm->detail = (void *)kind;
    algorithm->public_key = EXACTLY(kind->public_bytes);
    algorithm->secret_key = EXACTLY(kind->secret_key.most);
    algorithm->ciphertext_bytes = kind->public_bytes;
    algorithm->shared_secret_bytes = (kind->bits + 7) / 8;
    return true;
}

static bool generate(struct key *key, const OSSL_PARAM options[])
{
    const struct classical curve = curve_of(key->algorithm);
    struct buffer secret = {NULL, 0};

    (void)options;
    key->state = classical_generate(&curve);

    bool ok = key->state != NULL && pkey_adopt_public(key) &&
              classical_write_secret(&curve, key->state, &secret) &&
              key_allocate_secret(key, secret.length);
    if (ok)
        memcpy(key->secret_key.data, secret.data, secret.length);
    OPENSSL_clear_free(secret.data, secret.length);
    return ok;
}

static bool prepare(struct key *key)
{
    const struct classical curve = curve_of(key->algorithm);

    if (key->secret_key.data == NULL) {
        key->state = classical_read_public(&curve, key_public(key));
        return key->state != NULL;
    }
    key->state = classical_read_secret(&curve, key_secret(key));
    return key->state != NULL && pkey_adopt_public(key);
}

/* The peer's key needs no validation here. Reading it put it on the curve, the curves with points
 * have prime order, and X25519 and X448 refuse a secret of zero. */
static bool derive(const struct algorithm *algorithm, EVP_PKEY *own, EVP_PKEY *peer,
                   uint8_t *shared_secret)
{
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(algorithm->provider->library, own, NULL);
    size_t length = algorithm->shared_secret_bytes;
    bool ok = context != NULL && EVP_PKEY_derive_init(context) > 0 &&
              EVP_PKEY_derive_set_peer_ex(context, peer, 0) > 0 &&
              EVP_PKEY_derive(context, shared_secret, &length) > 0;

    EVP_PKEY_CTX_free(context);
    return ok || FAIL(algorithm, PROV_R_FAILED_DURING_DERIVATION,
                      "the peer's %s half gives no shared secret", algorithm->variant);
}

static bool encapsulate(const struct key *key, uint8_t *ciphertext, uint8_t *shared_secret)
{
    const struct classical curve = curve_of(key->algorithm);
    EVP_PKEY *own = classical_generate(&curve);
    struct buffer share = {NULL, 0};
    bool ok = own != NULL && classical_write_public(&curve, own, &share) &&
              derive(key->algorithm, own, key->state, shared_secret);

    if (ok)
        memcpy(ciphertext, share.data, key->algorithm->ciphertext_bytes);
    OPENSSL_free(share.data);
    EVP_PKEY_free(own);
    return ok;
}

static bool decapsulate(const struct key *key, const uint8_t *ciphertext, uint8_t *shared_secret)
{
    const struct classical curve = curve_of(key->algorithm);
    EVP_PKEY *peer =
        classical_read_public(&curve, (struct bytes){ciphertext, key->algorithm->ciphertext_bytes});
    bool ok = peer != NULL && derive(key->algorithm, key->state, peer, shared_secret);

    EVP_PKEY_free(peer);
    return ok;
}

const struct scheme ecdh_scheme = {
    .open = open_curve,
    .generate = generate,
    .prepare = prepare,
    .free_state = pkey_free_state,
    .encapsulate = encapsulate,
    .decapsulate = decapsulate,
};
