/* mlkem-native and mldsa-native, as AWS-LC builds them. They expand the key in every call. */
#include <stdlib.h>

#include "crypto/fipsmodule/ml_dsa/ml_dsa.h"
#include "crypto/fipsmodule/ml_kem/ml_kem.h"
#include "peer.h"

#define KEM(name) ((__typeof__(&ml_kem_512_##name)[]){KEM_SETS(name)})[peer_level(it->key)]
#define DSA(name) ((__typeof__(&ml_dsa_44_##name)[]){DSA_SETS(name)})[peer_level(it->key)]
#define KEM_SETS(name) ml_kem_512_##name, ml_kem_768_##name, ml_kem_1024_##name
#define DSA_SETS(name) ml_dsa_44_##name, ml_dsa_65_##name, ml_dsa_87_##name

typedef struct pair {
    const engine_key *key;
    const uint8_t *public_key;
    uint8_t own_public_key[PEER_PUBLIC_BYTES];
    uint8_t secret_key[PEER_SECRET_BYTES];
} pair;

static bool fill(pair *it, engine_form form, const uint8_t *bytes)
{
    const engine_set *set = &it->key->set;
    size_t public_bytes = set->public_key_bytes, secret_bytes = set->secret_key_bytes;
    it->public_key = form == FROM_PUBLIC ? bytes : it->own_public_key;
    if (form == FROM_PUBLIC)
        return true;
    if (form == FROM_SEED)
        return set->kind == ENGINE_KEM
                   ? KEM(keypair_deterministic)(it->own_public_key, &public_bytes, it->secret_key,
                                                &secret_bytes, bytes) == 0
                   : DSA(keypair_internal)(it->own_public_key, it->secret_key, bytes);
    memcpy(it->secret_key, bytes, secret_bytes);
    if (set->kind == ENGINE_SIGNATURE)
        return DSA(pack_pk_from_sk)(it->own_public_key, bytes);
    it->public_key = it->secret_key + secret_bytes - 64 - public_bytes;
    return true;
}

static engine_status load(void **native, const engine_key *key, engine_form form,
                          const uint8_t *bytes, size_t length)
{
    (void)length;
    pair *it = malloc(sizeof *it);
    if (it == NULL)
        return ENGINE_ERROR_MEMORY;
    it->key = key;
    if (!fill(it, form, bytes)) {
        free(it);
        return ENGINE_ERROR_KEY;
    }
    *native = it;
    return ENGINE_OK;
}

static const uint8_t *public_key(const void *native)
{
    return ((const pair *)native)->public_key;
}

static void export_secret(const void *native, uint8_t *secret_key)
{
    const pair *it = native;
    memcpy(secret_key, it->secret_key, it->key->set.secret_key_bytes);
}

static engine_status encapsulate(void *native, uint8_t *ciphertext, uint8_t *shared_secret,
                                 const uint8_t *randomness)
{
    const pair *it = native;
    size_t ciphertext_bytes = it->key->set.ciphertext_bytes, secret_bytes = 32;
    return KEM(encapsulate_deterministic)(ciphertext, &ciphertext_bytes, shared_secret,
                                          &secret_bytes, it->public_key, randomness)
               ? ENGINE_ERROR_KEY
               : ENGINE_OK;
}

static engine_status decapsulate(void *native, uint8_t *shared_secret, const uint8_t *ciphertext)
{
    const pair *it = native;
    size_t secret_bytes = 32;
    return KEM(decapsulate)(shared_secret, &secret_bytes, ciphertext, it->secret_key)
               ? ENGINE_ERROR_KEY
               : ENGINE_OK;
}

static engine_status sign(void *native, uint8_t *signature, const engine_message *message,
                          const engine_coins *coins)
{
    const pair *it = native;
    static const uint8_t prefix[2]; /* pure, with an empty context */
    size_t length = 0;
    return DSA(sign_internal)(it->secret_key, signature, &length, message->bytes, message->length,
                              prefix, sizeof prefix, coins->randomness)
               ? ENGINE_OK
               : ENGINE_ERROR_KEY;
}

static engine_status verify(void *native, const uint8_t *signature, size_t length,
                            const engine_message *message)
{
    const pair *it = native;
    return DSA(verify)(it->public_key, signature, length, message->bytes, message->length, NULL, 0)
               ? ENGINE_OK
               : ENGINE_ERROR_SIGNATURE;
}

#define KEYS                                                                                       \
    .choice = &peer_choice, .load = load, .free = free, .public_key = public_key,                  \
    .export_secret = export_secret

const engine_operations peer_kem = {KEYS, .encapsulate = encapsulate, .decapsulate = decapsulate};
const engine_operations peer_signature = {KEYS, .sign = sign, .verify = verify};
