/* The other schemes, and CROSS and SPHINCS+ for comparison, from liboqs as it is: it draws its own
 * randomness, takes whole messages, and keeps its temporaries on the stack. */
#include "schemes/liboqs.h"

#include "core/provider.h"
#include "schemes/cross_status.h"
#include "schemes/liboqs_stack.h"
#include "schemes/oqs_encoding.h"

#include <openssl/asn1.h>
#include <oqs/oqs.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

/* A UOV secret key may be a table of coefficients. One wrong entry goes unnoticed when a variable
 * that it multiplies is zero, which over GF(16) is one signature in eight. */
enum { UOV_TRIALS = 8 };

static bool in_family(const struct algorithm *algorithm, const char *prefix)
{
    return strncmp(algorithm->variant, prefix, strlen(prefix)) == 0;
}

const char *const liboqs_version = "liboqs-" OQS_VERSION_TEXT;

/* liboqs may have been built with any of its algorithms, or none. */
static bool open_scheme(struct algorithm *algorithm)
{
    OQS_init();

    OQS_SIG *scheme = OQS_SIG_new(algorithm->variant);
    if (scheme == NULL)
        return false;
    algorithm->detail = scheme;
    algorithm->public_key = EXACTLY(scheme->length_public_key);
    algorithm->secret_key = EXACTLY(scheme->length_secret_key);
    algorithm->signature = EXACTLY(scheme->length_signature);
    if (in_family(algorithm, "Falcon-"))
        algorithm->signature.least = 1;
    return true;
}

static void close_scheme(struct algorithm *algorithm)
{
    OQS_SIG_free(algorithm->detail);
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

    call->status =
        OQS_SIG_keypair(key->algorithm->detail, key->public_key.data, key->secret_key.data);
    return NULL;
}

static void *call_sign(void *opaque)
{
    struct call *call = opaque;
    const struct key *key = call->key;

    call->signature.data = call->out;
    call->status = OQS_SIG_sign(key->algorithm->detail, call->out, &call->signature.length,
                                call->message.data, call->message.length, key->secret_key.data);
    return NULL;
}

static void *call_verify(void *opaque)
{
    struct call *call = opaque;
    const struct key *key = call->key;

    call->status =
        OQS_SIG_verify(key->algorithm->detail, call->message.data, call->message.length,
                       call->signature.data, call->signature.length, key->public_key.data);
    return NULL;
}

enum kind { KEYPAIR, SIGN, VERIFY, KIND_COUNT };

static void *(*const calls[KIND_COUNT])(void *) = {call_keypair, call_sign, call_verify};

/* SNOVA fills static tables on first use, without a lock. So each kind of call runs alone until it
 * has succeeded once. The tables belong to the process, and so do these. */
static pthread_mutex_t first_use = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool has_succeeded[ROW_COUNT][KIND_COUNT];

static void lock_first_use(void)
{
    (void)pthread_mutex_lock(&first_use);
}

static void unlock_first_use(void)
{
    (void)pthread_mutex_unlock(&first_use);
}

/* A child must find neither the lock taken nor a table half filled. */
static void hold_off_fork(void)
{
    (void)pthread_atfork(lock_first_use, unlock_first_use, unlock_first_use);
}

static bool run(enum kind kind, struct call *call, int reason, const char *failure)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    const struct algorithm *algorithm = call->key->algorithm;
    atomic_bool *succeeded = &has_succeeded[algorithm - algorithm->provider->algorithms][kind];
    bool alone = in_family(algorithm, "SNOVA") && !atomic_load(succeeded);

    if (alone) {
        (void)pthread_once(&once, hold_off_fork);
        lock_first_use();
    }

    bool ran = run_on_large_stack(algorithm, calls[kind], call);
    if (alone) {
        if (ran && call->status == OQS_SUCCESS)
            atomic_store(succeeded, true);
        unlock_first_use();
    }
    return ran && (call->status == OQS_SUCCESS || FAIL(algorithm, reason, "%s", failure));
}

static bool generate(struct key *key, const OSSL_PARAM options[])
{
    (void)options;
    return key_allocate_secret(key, key->algorithm->secret_key.most) &&
           key_allocate_public(key, key->algorithm->public_key.most) &&
           run(KEYPAIR, &(struct call){.key = key}, PROV_R_FAILED_TO_GENERATE_KEY,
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

    if (secret_key.data == NULL)
        return cross_succeeded(
            algorithm, cross_check_public_key(set, key->public_key.data, key->public_key.length));
    return cross_succeeded(algorithm, cross_derive_public_key(set, derived, secret_key.data,
                                                              secret_key.length)) &&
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
    if (in_family(key->algorithm, "Falcon-") && der.length != 0 &&
        der.data[0] == (V_ASN1_CONSTRUCTED | V_ASN1_SEQUENCE))
        return FAIL(
            key->algorithm, PROV_R_BAD_ENCODING,
            "the private key is a SEQUENCE, which is Bouncy Castle's layout; only "
            "oqs-provider's, one OCTET STRING, is read. Make the key with `openssl genpkey`");
    return oqs_decode_private(key, der);
}

static bool verify(struct key *key, struct input input, struct bytes signature)
{
    struct call call = {.key = key, .message = input.message, .signature = signature};

    return run(VERIFY, &call, PROV_R_INVALID_DATA, "the signature does not verify");
}

static bool sign(struct key *key, struct input input, uint8_t *signature, size_t *length)
{
    struct call call = {.key = key, .message = input.message, .out = signature};
    atomic_bool *unproven = key->state;

    if (!run(SIGN, &call, PROV_R_FAILED_TO_SIGN, "the private key is damaged"))
        return false;
    if (unproven != NULL && atomic_load(unproven)) {
        if (!run(VERIFY, &call, PROV_R_INVALID_KEY, KEY_HALVES_DIFFER)) {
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

const struct scheme liboqs_cross_scheme = {
    .open = open_scheme,
    .close = close_scheme,
    .secret_is_seed = true,
    .generate = generate,
    .prepare = prepare_cross,
    .check = key_check_by_signing,
    .encode_private = oqs_encode_private,
    .decode_private = oqs_decode_private,
    .sign = sign,
    .verify = verify,
};
