#include "schemes/classical/classical.h"

#include "core/provider.h"
#include "schemes/classical/format.h"
#include "schemes/standard/standard.h"

#include <openssl/core_names.h>
#include <string.h>

/* clang-format off */
static const struct classical_kind kinds[] = {
    /* name             format           type       bits  PSS  public secret       signature */
    {"RSA2048-PSS",     &rsa_format,     "RSA",     2048, true,  270, {256, 1194}, {256, 256}},
    {"RSA2048-PKCS15",  &rsa_format,     "RSA",     2048, false, 270, {256, 1194}, {256, 256}},
    {"RSA3072-PSS",     &rsa_format,     "RSA",     3072, true,  398, {384, 1770}, {384, 384}},
    {"RSA3072-PKCS15",  &rsa_format,     "RSA",     3072, false, 398, {384, 1770}, {384, 384}},
    {"RSA4096-PSS",     &rsa_format,     "RSA",     4096, true,  526, {512, 2351}, {512, 512}},
    {"RSA4096-PKCS15",  &rsa_format,     "RSA",     4096, false, 526, {512, 2351}, {512, 512}},
    {"P-256",           &ec_format,      "EC",       256, false,  65, { 51,  121}, {  8,  72}},
    {"P-384",           &ec_format,      "EC",       384, false,  97, { 64,  167}, {  8, 104}},
    {"P-521",           &ec_format,      "EC",       521, false, 133, { 82,  223}, {  8, 139}},
    {"brainpoolP256r1", &ec_format,      "EC",       256, false,  65, { 52,  122}, {  8,  72}},
    {"brainpoolP384r1", &ec_format,      "EC",       384, false,  97, { 68,  171}, {  8, 104}},
    {"Ed25519",         &bare_format,    "ED25519",  256, false,  32, { 32,   32}, { 64,  64}},
    {"Ed448",           &bare_format,    "ED448",    456, false,  57, { 57,   57}, {114, 114}},
    /* For key exchange only. */
    {"brainpoolP512r1", &ec_format,      "EC",       512, false, 129, { 85,  221}, {  0,   0}},
    {"X25519",          &bare_format,    "X25519",   256, false,  32, { 32,   32}, {  0,   0}},
    {"X448",            &bare_format,    "X448",     448, false,  56, { 56,   56}, {  0,   0}},
};
/* clang-format on */

static const struct classical *classical_of(const struct key *key)
{
    return key->algorithm->detail;
}

static OSSL_LIB_CTX *library_of(const struct key *key)
{
    return key->algorithm->provider->library;
}

bool classical_open(struct algorithm *part, const char *digest, bool secret_holds_public)
{
    for (const struct classical_kind *kind = kinds; kind < kinds + sizeof kinds / sizeof *kinds;
         kind++) {
        const struct classical classical = {part, kind, digest, secret_holds_public};

        if (strcmp(kind->name, part->variant) != 0)
            continue;
        part->scheme = &classical_scheme;
        part->detail = OPENSSL_memdup(&classical, sizeof classical);
        part->public_key = EXACTLY(kind->public_bytes);
        part->secret_key = kind->secret_key;
        part->signature = kind->signature;
        return part->detail != NULL;
    }
    return false;
}

static bool open_exchange(struct algorithm *part)
{
    if (strcmp(part->variant, "X25519") == 0 && standard_is_on(part->provider, "X25519"))
        return algorithm_open_as(part, &x25519_part_scheme);
    if (!classical_open(part, NULL, true))
        return false;

    const struct classical *curve = part->detail;
    part->secret_key.least = part->secret_key.most;
    part->ciphertext_bytes = curve->kind->public_bytes;
    part->shared_secret_bytes = (curve->kind->bits + 7) / 8;
    return true;
}

static void close_part(struct algorithm *part)
{
    OPENSSL_free(part->detail);
}

/* Keys, whose `state` is OpenSSL's key */

/* Accepts only the bytes that writing the key would give back. */
static EVP_PKEY *read_exactly(const struct classical *classical, enum half half,
                              struct bytes encoded)
{
    const struct classical_format *format = classical->kind->format;
    EVP_PKEY *key = format->read(classical, half, encoded);
    struct buffer again = {NULL, 0};
    bool ok = key != NULL && format->write(classical, half, key, &again) &&
              bytes_equal(BYTES_OF(again), encoded);

    OPENSSL_clear_free(again.data, again.length);
    if (ok)
        return key;
    EVP_PKEY_free(key);
    (void)FAIL(classical->algorithm, PROV_R_INVALID_KEY, "the %s half is not %s",
               classical->kind->name, format->descriptions[half]);
    return NULL;
}

/* Another of the same kind as `key`. */
static EVP_PKEY *fresh_key(const struct key *key)
{
    const struct classical_kind *kind = classical_of(key)->kind;
    /* OpenSSL reads the last argument for RSA and EC only. */
    EVP_PKEY *fresh = kind->format == &rsa_format
                          ? EVP_PKEY_Q_keygen(library_of(key), NULL, kind->type, (size_t)kind->bits)
                          : EVP_PKEY_Q_keygen(library_of(key), NULL, kind->type, kind->name);

    if (fresh == NULL)
        (void)FAIL_HALF(key, PROV_R_FAILED_TO_GENERATE_KEY,
                        "cannot be made: is the default provider active too?");
    return fresh;
}

/* Always in the prescribed form, whichever was read. */
static bool write_halves(struct key *key)
{
    const struct classical *classical = classical_of(key);
    const struct classical_format *format = classical->kind->format;
    struct buffer secret_key = {NULL, 0};
    struct buffer public_key = {NULL, 0};
    bool written = format->write(classical, SECRET_HALF, key->state, &secret_key) &&
                   format->write(classical, PUBLIC_HALF, key->state, &public_key);
    bool ok = (written || FAIL_MEMORY(key->algorithm)) &&
              key_set_secret(key, BYTES_OF(secret_key)) &&
              key_adopt_public(key, BYTES_OF(public_key));

    OPENSSL_clear_free(secret_key.data, secret_key.length);
    OPENSSL_free(public_key.data);
    return ok;
}

static bool generate(struct key *key, const OSSL_PARAM options[])
{
    (void)options;
    key->state = fresh_key(key);
    return key->state != NULL && write_halves(key);
}

static bool prepare(struct key *key)
{
    struct classical as_given = *classical_of(key);

    if (key->secret_key.data == NULL) {
        key->state = read_exactly(&as_given, PUBLIC_HALF, key_public(key));
        return key->state != NULL;
    }
    /* RFC 5915 makes the point optional, and makers differ. It is all that the longer form adds. */
    as_given.secret_holds_public = key->secret_key.length == as_given.kind->secret_key.most;
    key->state = read_exactly(&as_given, SECRET_HALF, key_secret(key));
    if (key->state == NULL)
        return false;
    /* An RSA key carries its public numbers, and only using it shows that they fit the secret ones.
     */
    if (as_given.kind->format == &rsa_format && !key_check_by_signing(key))
        return FAIL_HALF(key, PROV_R_INVALID_KEY, "of the private key is damaged");
    return write_halves(key);
}

/* OpenSSL's full test, which for RSA includes that of its primes. */
static bool check(struct key *key)
{
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(library_of(key), key->state, NULL);
    bool ok = context != NULL && EVP_PKEY_check(context) > 0;

    EVP_PKEY_CTX_free(context);
    return ok || FAIL_HALF(key, PROV_R_INVALID_KEY, "of the private key is damaged");
}

/* Signatures */

/* MGF1 takes the signature's hash unless it is told otherwise. */
static const OSSL_PARAM *padding_of(const struct classical *classical)
{
    static const OSSL_PARAM pss[] = {
        OSSL_PARAM_utf8_string(OSSL_SIGNATURE_PARAM_PAD_MODE, OSSL_PKEY_RSA_PAD_MODE_PSS,
                               sizeof OSSL_PKEY_RSA_PAD_MODE_PSS - 1),
        OSSL_PARAM_utf8_string(OSSL_SIGNATURE_PARAM_PSS_SALTLEN, OSSL_PKEY_RSA_PSS_SALT_LEN_DIGEST,
                               sizeof OSSL_PKEY_RSA_PSS_SALT_LEN_DIGEST - 1),
        OSSL_PARAM_END,
    };

    return classical->kind->pss ? pss : NULL;
}

static bool sign(struct key *key, struct input input, uint8_t *signature, size_t *length)
{
    const struct classical *classical = classical_of(key);
    EVP_MD_CTX *context = EVP_MD_CTX_new();

    *length = classical->kind->signature.most;

    bool ok =
        context != NULL &&
        EVP_DigestSignInit_ex(context, NULL, classical->digest, library_of(key), NULL, key->state,
                              padding_of(classical)) > 0 &&
        EVP_DigestSign(context, signature, length, input.message.data, input.message.length) > 0;
    EVP_MD_CTX_free(context);
    return ok || FAIL_HALF(key, PROV_R_FAILED_TO_SIGN, "cannot sign");
}

/* `digest` may be NULL. Otherwise RSA expects its DigestInfo around the hash. */
static bool signs_hash_itself(const struct key *key, const char *digest, struct bytes hash,
                              struct bytes signature)
{
    OSSL_PARAM params[] = {OSSL_PARAM_END, OSSL_PARAM_END};

    if (digest != NULL)
        params[0] =
            OSSL_PARAM_construct_utf8_string(OSSL_SIGNATURE_PARAM_DIGEST, (char *)digest, 0);
    (void)ERR_set_mark();

    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(library_of(key), key->state, NULL);
    bool ok =
        context != NULL && EVP_PKEY_verify_init_ex(context, params) > 0 &&
        EVP_PKEY_verify(context, signature.data, signature.length, hash.data, hash.length) == 1;
    EVP_PKEY_CTX_free(context);
    (void)ERR_pop_to_mark();
    return ok;
}

static bool verify(struct key *key, struct input input, struct bytes signature)
{
    const struct classical *classical = classical_of(key);
    const struct bytes message = input.message;

    /* OpenSSL would take an RSA-PSS signature that lacks its leading zeros. */
    if (!algorithm_check_length(key->algorithm, PROV_R_INVALID_SIGNATURE_SIZE,
                                "classical half of the signature", signature.length,
                                classical->kind->signature))
        return false;
    /* Given a finished hash, as by `cms -noattr`, oqs-provider 0.12 has the classical half sign it
     * as it is, where earlier versions hash it again. Only a hash may be taken so: anyone can make
     * an ECDSA signature of some string of bytes. */
    if (input.is_callers_hash && (signs_hash_itself(key, NULL, message, signature) ||
                                  (classical->kind->format == &rsa_format &&
                                   signs_hash_itself(key, classical->digest, message, signature))))
        return true;

    EVP_MD_CTX *context = EVP_MD_CTX_new();
    bool ok = context != NULL &&
              EVP_DigestVerifyInit_ex(context, NULL, classical->digest, library_of(key), NULL,
                                      key->state, padding_of(classical)) > 0 &&
              EVP_DigestVerify(context, signature.data, signature.length, message.data,
                               message.length) == 1;
    EVP_MD_CTX_free(context);
    return ok || FAIL_HALF(key, PROV_R_INVALID_DATA, "of the signature does not verify");
}

/* ECDH as a KEM: the ciphertext is a fresh public key, and the secret is the full-width x */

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
    const struct classical *curve = classical_of(key);
    EVP_PKEY *own = fresh_key(key);
    struct buffer share = {NULL, 0};
    bool ok = own != NULL &&
              (curve->kind->format->write(curve, PUBLIC_HALF, own, &share) ||
               FAIL_MEMORY(key->algorithm)) &&
              derive(key->algorithm, own, key->state, shared_secret);

    if (ok)
        memcpy(ciphertext, share.data, key->algorithm->ciphertext_bytes);
    OPENSSL_free(share.data);
    EVP_PKEY_free(own);
    return ok;
}

static bool decapsulate(const struct key *key, const uint8_t *ciphertext, uint8_t *shared_secret)
{
    const struct bytes share = {ciphertext, key->algorithm->ciphertext_bytes};
    EVP_PKEY *peer = read_exactly(classical_of(key), PUBLIC_HALF, share);
    bool ok = peer != NULL && derive(key->algorithm, key->state, peer, shared_secret);

    EVP_PKEY_free(peer);
    return ok;
}

const struct scheme classical_scheme = {
    .open = open_exchange,
    .close = close_part,
    .generate = generate,
    .prepare = prepare,
    .check = check,
    .free_state = pkey_free_state,
    .sign = sign,
    .verify = verify,
    .encapsulate = encapsulate,
    .decapsulate = decapsulate,
};
