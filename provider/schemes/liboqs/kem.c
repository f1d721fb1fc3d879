/* FrodoKEM from liboqs, and BIKE under `engine = liboqs`. */
#include "schemes/liboqs/call.h"
#include "schemes/liboqs/liboqs.h"
#include "schemes/liboqs/version.h"
#include "schemes/oqs_encoding.h"

#include <oqs/oqs.h>
#include <stdio.h>
#include <string.h>

enum { NAME_BYTES = 32 };

static OQS_KEM *find(const char *prefix, const char *name)
{
    char name_in_liboqs[NAME_BYTES];

    (void)snprintf(name_in_liboqs, sizeof name_in_liboqs, "%s%s", prefix, name);

    OQS_KEM *kem = OQS_KEM_new(name_in_liboqs);
    if (kem == NULL || (kem->length_shared_secret <= LIBOQS_MAX_SECRET_BYTES &&
                        liboqs_version_fits(name, kem->length_public_key, kem->length_secret_key,
                                            kem->length_ciphertext)))
        return kem;
    OQS_KEM_free(kem);
    return NULL;
}

static bool open_kem(struct algorithm *algorithm)
{
    OQS_init();

    OQS_KEM *kem = find("", algorithm->variant);
    /* Later releases give FrodoKEM's name to a salted version, and call this one eFrodoKEM. */
    if (kem == NULL)
        kem = find("e", algorithm->variant);
    if (kem == NULL)
        return false;
    algorithm->detail = kem;
    algorithm->public_key = EXACTLY(kem->length_public_key);
    algorithm->secret_key = EXACTLY(kem->length_secret_key);
    algorithm->ciphertext_bytes = kem->length_ciphertext;
    algorithm->shared_secret_bytes = kem->length_shared_secret;

    /* oqs-provider renamed its groups likewise. */
    const char *frodo = strstr(algorithm->name, "frodo");
    if (frodo != NULL)
        (void)snprintf(algorithm->alias, sizeof algorithm->alias, "%.*se%s",
                       (int)(frodo - algorithm->name), algorithm->name, frodo);
    return true;
}

static void close_kem(struct algorithm *algorithm)
{
    OQS_KEM_free(algorithm->detail);
}

/* The answer is the two keys, a ciphertext, and the secret as each side has it. */
static bool try_out(void *opaque)
{
    struct liboqs_trial *trial = opaque;
    const OQS_KEM *kem = trial->algorithm->detail;
    uint8_t *public_key = trial->room;
    uint8_t *secret_key = public_key + kem->length_public_key;
    uint8_t *ciphertext = secret_key + kem->length_secret_key;
    uint8_t *sent = ciphertext + kem->length_ciphertext;
    uint8_t *received = sent + kem->length_shared_secret;

    trial->answer_bytes = (size_t)(received - trial->room) + kem->length_shared_secret;
    return OQS_KEM_keypair(kem, public_key, secret_key) == OQS_SUCCESS &&
           OQS_KEM_encaps(kem, ciphertext, sent, public_key) == OQS_SUCCESS &&
           OQS_KEM_decaps(kem, received, ciphertext, secret_key) == OQS_SUCCESS;
}

struct exchange {
    const struct key *key;
    const uint8_t *received;
    uint8_t *ciphertext;
    uint8_t *shared_secret;
};

static bool call_keypair(void *opaque)
{
    const struct key *key = ((struct exchange *)opaque)->key;

    return OQS_KEM_keypair(key->algorithm->detail, key->public_key.data, key->secret_key.data) ==
           OQS_SUCCESS;
}

static bool call_encapsulate(void *opaque)
{
    const struct exchange *given = opaque;

    return OQS_KEM_encaps(given->key->algorithm->detail, given->ciphertext, given->shared_secret,
                          given->key->public_key.data) == OQS_SUCCESS;
}

static bool call_decapsulate(void *opaque)
{
    const struct exchange *given = opaque;

    return OQS_KEM_decaps(given->key->algorithm->detail, given->shared_secret, given->received,
                          given->key->secret_key.data) == OQS_SUCCESS;
}

static bool run(bool (*work)(void *), struct exchange given, const char *verb)
{
    const struct algorithm *algorithm = given.key->algorithm;
    struct liboqs_call call = {.work = work, .argument = &given};

    return liboqs_version_prove(algorithm, try_out, &call.stack_bytes) &&
           (work == call_decapsulate ||
            algorithm_draw_random(algorithm, call.random, sizeof call.random)) &&
           liboqs_call(algorithm, &call) &&
           (call.succeeded || FAIL(algorithm, ERR_R_OPERATION_FAIL, "liboqs could not %s", verb));
}

static bool generate(struct key *key, const OSSL_PARAM options[])
{
    (void)options;
    return key_allocate_secret(key, key->algorithm->secret_key.most) &&
           key_allocate_public(key, key->algorithm->public_key.most) &&
           run(call_keypair, (struct exchange){.key = key}, "make a key");
}

/* liboqs cannot derive a public key, nor check either half alone. */
static bool prepare(struct key *key)
{
    return key->secret_key.data == NULL || key->public_key.data == NULL ||
           key_check_by_exchange(key);
}

static bool encapsulate(const struct key *key, uint8_t *ciphertext, uint8_t *shared_secret)
{
    return run(
        call_encapsulate,
        (struct exchange){.key = key, .ciphertext = ciphertext, .shared_secret = shared_secret},
        "encapsulate");
}

static bool decapsulate(const struct key *key, const uint8_t *ciphertext, uint8_t *shared_secret)
{
    return run(
        call_decapsulate,
        (struct exchange){.key = key, .received = ciphertext, .shared_secret = shared_secret},
        "decapsulate");
}

const struct scheme liboqs_kem_scheme = {
    .open = open_kem,
    .close = close_kem,
    .generate = generate,
    .prepare = prepare,
    .check = key_check_by_exchange,
    .encode_private = oqs_encode_private,
    .decode_private = oqs_decode_private,
    .encapsulate = encapsulate,
    .decapsulate = decapsulate,
};
