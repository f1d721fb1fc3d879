#include "front.h"

static engine_status encapsulate(const engine_key *key, uint8_t *ciphertext, uint8_t *shared_secret,
                                 const uint8_t *given, bool draws)
{
    if (key == NULL)
        return ENGINE_ERROR_ARGUMENT;
    const engine_set *set = &key->set;
    uint8_t drawn[ENGINE_MAX_RANDOM_BYTES];
    void *native = NULL;
    engine_status status = ciphertext != NULL && shared_secret != NULL && (draws || given != NULL)
                               ? engine_open(&native, key, ENGINE_KEM, false)
                               : ENGINE_ERROR_ARGUMENT;
    if (status == ENGINE_OK && set->randomness_bytes == 0 && !draws)
        status = ENGINE_ERROR_UNSUPPORTED;
    if (status == ENGINE_OK && set->randomness_bytes > 0 && draws)
        status = engine_draw(&key->options, drawn, set->randomness_bytes);
    if (status == ENGINE_OK)
        status =
            set->operations->encapsulate(native, ciphertext, shared_secret, draws ? drawn : given);
    cthash_wipe(drawn, set->randomness_bytes);
    zero_on_error(status, ciphertext, set->ciphertext_bytes);
    return zero_on_error(status, shared_secret, set->shared_secret_bytes);
}

engine_status engine_encapsulate(const engine_key *key, uint8_t *ciphertext, uint8_t *shared_secret)
{
    return encapsulate(key, ciphertext, shared_secret, NULL, true);
}

engine_status engine_encapsulate_with(const engine_key *key, uint8_t *ciphertext,
                                      uint8_t *shared_secret, const uint8_t *hazardous_randomness)
{
    return encapsulate(key, ciphertext, shared_secret, hazardous_randomness, false);
}

engine_status engine_decapsulate(const engine_key *key, uint8_t *shared_secret,
                                 const uint8_t *ciphertext, size_t length)
{
    if (key == NULL || shared_secret == NULL)
        return ENGINE_ERROR_ARGUMENT;
    void *native = NULL;
    engine_status status = engine_open(&native, key, ENGINE_KEM, true);
    if (status == ENGINE_OK && length != key->set.ciphertext_bytes)
        status = ENGINE_ERROR_LENGTH;
    if (status == ENGINE_OK)
        status = ciphertext ? key->set.operations->decapsulate(native, shared_secret, ciphertext)
                            : ENGINE_ERROR_ARGUMENT;
    return zero_on_error(status, shared_secret, key->set.shared_secret_bytes);
}
