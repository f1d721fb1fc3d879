/* FrodoKEM and BIKE from liboqs, which draws its own randomness. */
#include "schemes/liboqs.h"
#include "schemes/liboqs_stack.h"
#include "schemes/oqs_encoding.h"

#include <oqs/oqs.h>
#include <stdio.h>
#include <string.h>

/* The versions that the code points mean. Later releases of liboqs give FrodoKEM's name to a salted
 * version, which has longer ciphertexts, and call this one eFrodoKEM. */
static const struct version {
    const char *name;
    const char *later_name;
    size_t public_key_bytes;
    size_t ciphertext_bytes;
} versions[] = {
    {"FrodoKEM-640-AES", "eFrodoKEM-640-AES", 9616, 9720},
    {"FrodoKEM-640-SHAKE", "eFrodoKEM-640-SHAKE", 9616, 9720},
    {"FrodoKEM-976-AES", "eFrodoKEM-976-AES", 15632, 15744},
    {"FrodoKEM-976-SHAKE", "eFrodoKEM-976-SHAKE", 15632, 15744},
    {"FrodoKEM-1344-AES", "eFrodoKEM-1344-AES", 21520, 21632},
    {"FrodoKEM-1344-SHAKE", "eFrodoKEM-1344-SHAKE", 21520, 21632},
    {"BIKE-L1", NULL, 1541, 1573},
    {"BIKE-L3", NULL, 3083, 3115},
    {"BIKE-L5", NULL, 5122, 5154},
};

static OQS_KEM *find_as(const char *name, const struct version *version)
{
    OQS_KEM *kem = name != NULL ? OQS_KEM_new(name) : NULL;

    if (kem == NULL || (kem->length_public_key == version->public_key_bytes &&
                        kem->length_ciphertext == version->ciphertext_bytes))
        return kem;
    OQS_KEM_free(kem);
    return NULL;
}

static OQS_KEM *find(const char *name)
{
    for (size_t index = 0; index < sizeof versions / sizeof *versions; index++) {
        const struct version *version = &versions[index];

        if (strcmp(version->name, name) == 0) {
            OQS_KEM *kem = find_as(version->name, version);
            return kem != NULL ? kem : find_as(version->later_name, version);
        }
    }
    return NULL;
}

static bool open_kem(struct algorithm *algorithm)
{
    OQS_init();

    OQS_KEM *kem = find(algorithm->variant);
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

/* The arguments and the result of one call, which may run on another thread. */
struct exchange {
    const struct key *key;
    const uint8_t *received;
    uint8_t *ciphertext;
    uint8_t *shared_secret;
    OQS_STATUS status;
};

static void *call_keypair(void *opaque)
{
    struct exchange *call = opaque;
    const struct key *key = call->key;

    call->status =
        OQS_KEM_keypair(key->algorithm->detail, key->public_key.data, key->secret_key.data);
    return NULL;
}

static void *call_encapsulate(void *opaque)
{
    struct exchange *call = opaque;

    call->status = OQS_KEM_encaps(call->key->algorithm->detail, call->ciphertext,
                                  call->shared_secret, call->key->public_key.data);
    return NULL;
}

static void *call_decapsulate(void *opaque)
{
    struct exchange *call = opaque;

    call->status = OQS_KEM_decaps(call->key->algorithm->detail, call->shared_secret, call->received,
                                  call->key->secret_key.data);
    return NULL;
}

static bool run(void *(*work)(void *), struct exchange call, const char *verb)
{
    const struct algorithm *algorithm = call.key->algorithm;

    return run_on_large_stack(algorithm, work, &call) &&
           (call.status == OQS_SUCCESS ||
            FAIL(algorithm, ERR_R_OPERATION_FAIL, "liboqs could not %s", verb));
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
