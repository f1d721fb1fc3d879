/* The other schemes, and CROSS for comparison, from liboqs as it is: it draws its own randomness,
 * takes whole messages, and keeps its temporaries on the stack. */
#include "engine.h"
#include "error.h"
#include "stack.h"

#include <oqs/oqs.h>
#include <string.h>

/* A UOV secret key may be a table of coefficients. One wrong entry goes unnoticed when a variable
 * that it multiplies is zero, which over GF(16) is one signature in eight. */
enum { UOV_TRIALS = 8 };

static bool in_family(const struct algorithm *algorithm, const char *prefix)
{
    return strncmp(algorithm->liboqs_name, prefix, strlen(prefix)) == 0;
}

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
    algorithm->signature_may_be_shorter = in_family(algorithm, "Falcon-");
    return true;
}

static void close_scheme(struct algorithm *algorithm)
{
    OQS_SIG_free(algorithm->liboqs);
}

/* The arguments and the result of one call, which may run on another thread. */
struct call {
    const struct key *key;
    struct bytes message;
    struct bytes signature; /* signing writes it into `out` */
    uint8_t *out;
    OQS_STATUS status;
};

static void *call_keypair(void *opaque)
{
    struct call *call = opaque;
    const struct key *key = call->key;

    call->status = OQS_SIG_keypair(key->algorithm->liboqs, key->public_key, key->secret_key);
    return NULL;
}

static void *call_sign(void *opaque)
{
    struct call *call = opaque;
    const struct key *key = call->key;

    call->signature.data = call->out;
    call->status = OQS_SIG_sign(key->algorithm->liboqs, call->out, &call->signature.length,
                                call->message.data, call->message.length, key->secret_key);
    return NULL;
}

static void *call_verify(void *opaque)
{
    struct call *call = opaque;
    const struct key *key = call->key;

    call->status = OQS_SIG_verify(key->algorithm->liboqs, call->message.data, call->message.length,
                                  call->signature.data, call->signature.length, key->public_key);
    return NULL;
}

static bool run(void *(*function)(void *), struct call *call, int reason, const char *failure)
{
    const struct algorithm *algorithm = call->key->algorithm;

    return run_on_large_stack(algorithm, function, call) &&
           (call->status == OQS_SUCCESS || FAIL(algorithm, reason, "%s", failure));
}

static bool generate(struct key *key)
{
    return key_allocate_secret(key) && key_allocate_public(key) &&
           run(call_keypair, &(struct call){.key = key}, PROV_R_FAILED_TO_GENERATE_KEY,
               "liboqs could not make a key");
}

/* liboqs can neither derive a public key nor check one, so libcross does both. A peer's key is not
 * expanded for this, which would charge liboqs's handshakes with work that they have no use for. */
static bool prepare_cross(struct key *key)
{
    const struct algorithm *algorithm = key->algorithm;

    if (key->secret_key == NULL)
        return native_succeeded(algorithm, cross_check_public_key(algorithm->set, key->public_key,
                                                                  algorithm->public_key_bytes));

    bool ok = native_engine.prepare(key);
    cross_key_free(key->expanded);
    key->expanded = NULL;
    return ok;
}

/* A trial signature takes SPHINCS+ up to seconds. Its secret key ends with the public one, which
 * shows that they belong together; the first real signature shows that the rest is intact. */
static bool prepare_sphincs(struct key *key)
{
    const struct algorithm *algorithm = key->algorithm;
    const uint8_t *end = key->secret_key + algorithm->secret_key_bytes;

    atomic_store(&key->verify_next_signature, true);
    return key_adopt_public(key, end - algorithm->public_key_bytes);
}

static bool prepare(struct key *key)
{
    if (key->algorithm->set != NULL)
        return prepare_cross(key);
    if (key->secret_key == NULL)
        return true;
    if (in_family(key->algorithm, "SPHINCS+-"))
        return prepare_sphincs(key);
    if (key->public_key == NULL)
        return true;
    for (int left = in_family(key->algorithm, "OV-") ? UOV_TRIALS : 1; left > 0; left--)
        if (!key_check_pair(key))
            return false;
    return true;
}

static bool verify(const struct key *key, struct bytes signature, struct bytes message)
{
    struct call call = {.key = key, .message = message, .signature = signature};

    return run(call_verify, &call, PROV_R_INVALID_DATA, "the signature does not verify");
}

static bool sign(struct key *key, uint8_t *signature, size_t *length, struct bytes message)
{
    struct call call = {.key = key, .message = message, .out = signature};

    if (!run(call_sign, &call, PROV_R_FAILED_TO_SIGN, "the private key is damaged"))
        return false;
    if (atomic_load(&key->verify_next_signature)) {
        if (!run(call_verify, &call, PROV_R_INVALID_KEY, KEY_HALVES_DIFFER)) {
            OPENSSL_cleanse(signature, call.signature.length);
            return false;
        }
        atomic_store(&key->verify_next_signature, false);
    }
    *length = call.signature.length;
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
