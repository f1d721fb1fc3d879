/* The other schemes, and CROSS and SPHINCS+ for comparison, from liboqs. */
#include "schemes/liboqs/liboqs.h"

#include "schemes/liboqs/call.h"
#include "schemes/liboqs/version.h"
#include "schemes/oqs_encoding.h"
#include "schemes/prehash.h"

#include <cross.h>
#include <openssl/evp.h>
#include <oqs/oqs.h>
#include <stdatomic.h>
#include <string.h>

/* A UOV secret key may be a table of coefficients. One wrong entry goes unnoticed when a variable
 * that it multiplies is zero, which over GF(16) is one signature in eight. */
enum { UOV_TRIALS = 8 };

/* Every scheme has its seed, or as much that is secret, this near the start of a key of megabytes.
 */
enum { HEDGED_KEY_BYTES = 256, HEDGE_SEED_BYTES = 64 };

static bool in_family(const struct algorithm *algorithm, const char *prefix)
{
    return strncmp(algorithm->variant, prefix, strlen(prefix)) == 0;
}

static bool is_unpadded_falcon(const struct algorithm *algorithm)
{
    return in_family(algorithm, "Falcon-") && !in_family(algorithm, "Falcon-padded-");
}

const char *const liboqs_version = "liboqs-" OQS_VERSION_TEXT;

/* liboqs may have been built with any of its algorithms, or none. */
static bool open_scheme(struct algorithm *algorithm)
{
    OQS_init();

    OQS_SIG *scheme = OQS_SIG_new(algorithm->variant);
    if (scheme == NULL)
        return false;
    if (!liboqs_version_fits(algorithm->variant, scheme->length_public_key,
                             scheme->length_secret_key, scheme->length_signature)) {
        OQS_SIG_free(scheme);
        return false;
    }
    algorithm->detail = scheme;
    algorithm->public_key = EXACTLY(scheme->length_public_key);
    algorithm->secret_key = EXACTLY(scheme->length_secret_key);
    algorithm->signature = EXACTLY(scheme->length_signature);
    algorithm->secret_is_seed = in_family(algorithm, "cross-");
    if (is_unpadded_falcon(algorithm))
        algorithm->signature.least = 1;
    return true;
}

static void close_scheme(struct algorithm *algorithm)
{
    OQS_SIG_free(algorithm->detail);
}

/* The answer is the two keys and a signature. SPHINCS+ would take up to seconds to sign. CROSS's
 * signature depends on whether liboqs hedges, so libcross judges that. */
static bool try_out(void *opaque)
{
    static const uint8_t message[] = "known answer";
    const size_t message_bytes = sizeof message - 1;
    struct liboqs_trial *trial = opaque;
    const struct algorithm *algorithm = trial->algorithm;
    const OQS_SIG *scheme = algorithm->detail;
    uint8_t *public_key = trial->room;
    uint8_t *secret_key = public_key + scheme->length_public_key;
    uint8_t *signature = secret_key + scheme->length_secret_key;
    size_t length = 0;

    trial->answer_bytes = (size_t)(signature - trial->room);
    if (OQS_SIG_keypair(scheme, public_key, secret_key) != OQS_SUCCESS)
        return false;
    if (in_family(algorithm, "SPHINCS+-"))
        return true;
    if (OQS_SIG_sign(scheme, signature, &length, message, message_bytes, secret_key) != OQS_SUCCESS)
        return false;
    if (in_family(algorithm, "cross-"))
        return cross_verify(cross_set_by_name(algorithm->variant), signature, length, message,
                            message_bytes, public_key, scheme->length_public_key) == CROSS_OK;
    trial->answer_bytes += length;
    return OQS_SIG_verify(scheme, message, message_bytes, signature, length, public_key) ==
           OQS_SUCCESS;
}

struct arguments {
    const struct key *key;
    struct bytes message;
    struct bytes signature; /* signing writes it into `out` */
    uint8_t *out;
};

static bool call_keypair(void *opaque)
{
    const struct key *key = ((struct arguments *)opaque)->key;

    return OQS_SIG_keypair(key->algorithm->detail, key->public_key.data, key->secret_key.data) ==
           OQS_SUCCESS;
}

static bool call_sign(void *opaque)
{
    struct arguments *given = opaque;
    const struct key *key = given->key;

    given->signature.data = given->out;
    return OQS_SIG_sign(key->algorithm->detail, given->out, &given->signature.length,
                        given->message.data, given->message.length,
                        key->secret_key.data) == OQS_SUCCESS;
}

static bool call_verify(void *opaque)
{
    const struct arguments *given = opaque;
    const struct key *key = given->key;

    return OQS_SIG_verify(key->algorithm->detail, given->message.data, given->message.length,
                          given->signature.data, given->signature.length,
                          key->public_key.data) == OQS_SUCCESS;
}

/* Two signatures of CROSS or Falcon with the same random bytes give away the key. So a generator
 * that repeats, as after restoring a snapshot, must still give each key and message its own. */
static bool hedge(const struct arguments *given, uint8_t random[LIBOQS_RANDOM_BYTES])
{
    const struct algorithm *algorithm = given->key->algorithm;
    struct bytes secret_key = key_secret(given->key);
    size_t key_bytes = secret_key.length < HEDGED_KEY_BYTES ? secret_key.length : HEDGED_KEY_BYTES;

    if (!algorithm_draw_random(algorithm, random, HEDGE_SEED_BYTES))
        return false;

    EVP_MD_CTX *state = hash_begin(algorithm, "SHAKE256", NULL, NULL);
    bool ok = state != NULL && EVP_DigestUpdate(state, random, HEDGE_SEED_BYTES) &&
              EVP_DigestUpdate(state, secret_key.data, key_bytes) &&
              EVP_DigestUpdate(state, given->message.data, given->message.length) &&
              EVP_DigestFinalXOF(state, random, LIBOQS_RANDOM_BYTES);

    EVP_MD_CTX_free(state);
    if (!ok)
        OPENSSL_cleanse(random, LIBOQS_RANDOM_BYTES);
    return ok || FAIL(algorithm, ERR_R_EVP_LIB, "cannot hash the random bytes with SHAKE256");
}

static bool run(bool (*work)(void *), struct arguments *given, int reason, const char *failure)
{
    const struct algorithm *algorithm = given->key->algorithm;
    struct liboqs_call call = {.work = work, .argument = given};

    if (!liboqs_version_prove(algorithm, try_out, &call.stack_bytes))
        return false;
    if (work == call_verify)
        call.stack_bytes = 0;
    else if (work == call_sign ? !hedge(given, call.random)
                               : !algorithm_draw_random(algorithm, call.random, sizeof call.random))
        return false;
    return liboqs_call(algorithm, &call) &&
           (call.succeeded || FAIL(algorithm, reason, "%s", failure));
}

static bool generate(struct key *key, const OSSL_PARAM options[])
{
    (void)options;
    return key_allocate_secret(key, key->algorithm->secret_key.most) &&
           key_allocate_public(key, key->algorithm->public_key.most) &&
           run(call_keypair, &(struct arguments){.key = key}, PROV_R_FAILED_TO_GENERATE_KEY,
               "liboqs could not make a key");
}

/* liboqs can neither derive a public key nor check one, so libcross does both. A peer's key is not
 * expanded for this, which would charge liboqs's handshakes with work that they have no use for. */
static bool prepare_cross(struct key *key)
{
    const struct algorithm *algorithm = key->algorithm;
    const cross_set *set = cross_set_by_name(algorithm->variant);
    struct bytes secret_key = key_secret(key);
    uint8_t derived[CROSS_MAX_PUBLIC_KEY_BYTES];
    cross_status status =
        secret_key.data == NULL
            ? cross_check_public_key(set, key->public_key.data, key->public_key.length)
            : cross_derive_public_key(set, derived, secret_key.data, secret_key.length);

    if (status != CROSS_OK)
        return FAIL(algorithm,
                    status == CROSS_ERROR_MEMORY ? ERR_R_MALLOC_FAILURE : PROV_R_INVALID_KEY, "%s",
                    cross_status_text(status));
    return secret_key.data == NULL ||
           key_adopt_public(key, (struct bytes){derived, set->public_key_bytes});
}

/* A trial signature takes SPHINCS+ up to seconds. Its secret key ends with the public one, which
 * shows that they belong together; the first real signature shows that the rest is intact. The
 * key's state says whether that signature is still to come. */
static bool prepare_sphincs(struct key *key)
{
    size_t length = key->algorithm->public_key.most;
    const uint8_t *end = key->secret_key.data + key->secret_key.length;
    atomic_bool *unproven = OPENSSL_malloc(sizeof *unproven);

    if (unproven == NULL)
        return FAIL_MEMORY(key->algorithm);
    atomic_init(unproven, true);
    key->state = unproven;
    return key_adopt_public(key, (struct bytes){end - length, length});
}

static void free_state(struct key *key)
{
    OPENSSL_free(key->state);
}

static bool prepare(struct key *key)
{
    if (in_family(key->algorithm, "cross-"))
        return prepare_cross(key);
    if (key->secret_key.data == NULL)
        return true;
    if (in_family(key->algorithm, "SPHINCS+-"))
        return prepare_sphincs(key);
    if (key->public_key.data == NULL)
        return true;
    for (int left = in_family(key->algorithm, "OV-") ? UOV_TRIALS : 1; left > 0; left--)
        if (!key_check_by_signing(key))
            return false;
    return true;
}

static bool decode_private(struct key *key, struct bytes der)
{
    return in_family(key->algorithm, "Falcon-") ? falcon_decode_private(key, der)
                                                : oqs_decode_private(key, der);
}

static bool verify(struct key *key, struct input input, struct bytes signature)
{
    struct arguments call = {.key = key, .message = input.message, .signature = signature};

    /* liboqs lets either form of Falcon take the other's signatures. The padded one has a fixed
     * length, and the last byte of the other has the 1 that ends its last coefficient. */
    if (is_unpadded_falcon(key->algorithm) && signature.data[signature.length - 1] == 0)
        return FAIL(key->algorithm, PROV_R_INVALID_DATA,
                    "the signature does not verify: it is padded, as only falconpadded's are");
    return run(call_verify, &call, PROV_R_INVALID_DATA, "the signature does not verify");
}

static bool sign(struct key *key, struct input input, uint8_t *signature, size_t *length)
{
    struct arguments call = {.key = key, .message = input.message, .out = signature};
    atomic_bool *unproven = key->state;

    if (!run(call_sign, &call, PROV_R_FAILED_TO_SIGN, "the private key is damaged"))
        return false;
    if (unproven != NULL && atomic_load(unproven)) {
        if (!run(call_verify, &call, PROV_R_INVALID_KEY, KEY_HALVES_DIFFER)) {
            OPENSSL_cleanse(signature, call.signature.length);
            return false;
        }
        atomic_store(unproven, false);
    }
    *length = call.signature.length;
    return true;
}

const struct scheme liboqs_scheme = {
    .open = open_scheme,
    .close = close_scheme,
    .generate = generate,
    .prepare = prepare,
    .check = key_check_by_signing,
    .free_state = free_state,
    .encode_private = oqs_encode_private,
    .decode_private = decode_private,
    .sign = sign,
    .verify = verify,
};
