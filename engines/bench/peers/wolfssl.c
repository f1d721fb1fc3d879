/* wolfSSL, whose keys keep what they expand. */
#include <stdlib.h>
#include <wolfssl/wolfcrypt/settings.h>

#include <wolfssl/wolfcrypt/wc_mldsa.h>
#include <wolfssl/wolfcrypt/wc_mlkem.h>

#include "peer.h"

typedef struct head {
    const engine_set *set;
    uint8_t public_key[PEER_PUBLIC_BYTES];
} head;

typedef struct kem_key {
    head head;
    MlKemKey key;
} kem_key;

typedef struct dsa_key {
    head head;
    wc_MlDsaKey key;
} dsa_key;

static const uint8_t *public_key(const void *native)
{
    return ((const head *)native)->public_key;
}

static void kem_free(void *native)
{
    wc_MlKemKey_Free(&((kem_key *)native)->key);
    free(native);
}

static engine_status kem_load(void **native, const engine_key *key, engine_form form,
                              const uint8_t *bytes, size_t length)
{
    static const int types[] = {WC_ML_KEM_512, WC_ML_KEM_768, WC_ML_KEM_1024};
    kem_key *it = malloc(sizeof *it);
    if (it == NULL)
        return ENGINE_ERROR_MEMORY;
    it->head.set = &key->set;
    int error = wc_MlKemKey_Init(&it->key, types[peer_level(key)], NULL, INVALID_DEVID);
    if (error == 0)
        error = form == FROM_SEED     ? wc_MlKemKey_MakeKeyWithRandom(&it->key, bytes, (int)length)
                : form == FROM_SECRET ? wc_MlKemKey_DecodePrivateKey(&it->key, bytes, length)
                                      : wc_MlKemKey_DecodePublicKey(&it->key, bytes, length);
    if (error == 0 && form != FROM_PUBLIC)
        error =
            wc_MlKemKey_EncodePublicKey(&it->key, it->head.public_key, key->set.public_key_bytes);
    if (error != 0) {
        kem_free(it);
        return ENGINE_ERROR_KEY;
    }
    *native = it;
    return ENGINE_OK;
}

static void kem_export(const void *native, uint8_t *secret_key)
{
    kem_key *it = (kem_key *)native;
    if (wc_MlKemKey_EncodePrivateKey(&it->key, secret_key, it->head.set->secret_key_bytes) != 0)
        abort();
}

static engine_status encapsulate(void *native, uint8_t *ciphertext, uint8_t *shared_secret,
                                 const uint8_t *randomness)
{
    kem_key *it = native;
    return wc_MlKemKey_EncapsulateWithRandom(&it->key, ciphertext, shared_secret, randomness, 32)
               ? ENGINE_ERROR_KEY
               : ENGINE_OK;
}

static engine_status decapsulate(void *native, uint8_t *shared_secret, const uint8_t *ciphertext)
{
    kem_key *it = native;
    const word32 length = it->head.set->ciphertext_bytes;
    return wc_MlKemKey_Decapsulate(&it->key, shared_secret, ciphertext, length) ? ENGINE_ERROR_KEY
                                                                                : ENGINE_OK;
}

static void dsa_free(void *native)
{
    wc_MlDsaKey_Free(&((dsa_key *)native)->key);
    free(native);
}

static engine_status dsa_load(void **native, const engine_key *key, engine_form form,
                              const uint8_t *bytes, size_t length)
{
    /* wolfSSL does not derive the public key, which the contract promises. */
    if (form == FROM_SECRET)
        return ENGINE_ERROR_UNSUPPORTED;
    dsa_key *it = malloc(sizeof *it);
    if (it == NULL)
        return ENGINE_ERROR_MEMORY;
    it->head.set = &key->set;
    word32 room = PEER_PUBLIC_BYTES;
    if (wc_MlDsaKey_Init(&it->key, NULL, INVALID_DEVID) ||
        wc_MlDsaKey_SetParams(&it->key, key->set.category) ||
        (form == FROM_PUBLIC
             ? wc_MlDsaKey_ImportPubRaw(&it->key, bytes, length)
             : wc_MlDsaKey_MakeKeyFromSeed(&it->key, bytes) ||
                   wc_MlDsaKey_ExportPubRaw(&it->key, it->head.public_key, &room))) {
        dsa_free(it);
        return ENGINE_ERROR_KEY;
    }
    *native = it;
    return ENGINE_OK;
}

static void dsa_export(const void *native, uint8_t *secret_key)
{
    dsa_key *it = (dsa_key *)native;
    word32 room = it->head.set->secret_key_bytes;
    if (wc_MlDsaKey_ExportPrivRaw(&it->key, secret_key, &room) != 0)
        abort();
}

static engine_status sign(void *native, uint8_t *signature, const engine_message *message,
                          const engine_coins *coins)
{
    dsa_key *it = native;
    word32 room = it->head.set->signature_bytes;
    return wc_MlDsaKey_SignCtxWithSeed(&it->key, NULL, 0, signature, &room, message->bytes,
                                       message->length, coins->randomness)
               ? ENGINE_ERROR_KEY
               : ENGINE_OK;
}

static engine_status verify(void *native, const uint8_t *signature, size_t length,
                            const engine_message *message)
{
    dsa_key *it = native;
    int valid = 0;
    const int error = wc_MlDsaKey_VerifyCtx(&it->key, signature, length, NULL, 0, message->bytes,
                                            message->length, &valid);
    return error == 0 && valid ? ENGINE_OK : ENGINE_ERROR_SIGNATURE;
}

const engine_operations peer_kem = {
    .choice = &peer_choice,
    .load = kem_load,
    .free = kem_free,
    .public_key = public_key,
    .export_secret = kem_export,
    .encapsulate = encapsulate,
    .decapsulate = decapsulate,
};

const engine_operations peer_signature = {
    .choice = &peer_choice,
    .load = dsa_load,
    .free = dsa_free,
    .public_key = public_key,
    .export_secret = dsa_export,
    .sign = sign,
    .verify = verify,
};
