static engine_status heapless_derive_keys(uint8_t *public_key, uint8_t *secret_key,
                                          const uint8_t *seed)
{
    memmove(secret_key, seed, FIXED_SEED_BYTES);
    memcpy(public_key, seed, FIXED_SEED_BYTES);
    return ENGINE_OK;
}

static engine_status heapless_encapsulate(const uint8_t *public_key, uint8_t *ciphertext,
                                          uint8_t *shared_secret, const uint8_t *randomness)
{
    memcpy(ciphertext, randomness, FIXED_CIPHERTEXT_BYTES);
    return heapless_decapsulate(public_key, shared_secret, ciphertext);
}

static engine_status heapless_decapsulate(const uint8_t *secret_key, uint8_t *shared_secret,
                                          const uint8_t *ciphertext)
{
    cthash_sponge xof;
    cthash_init(&xof, &cthash_keccak_portable, SHAKE128_RATE);
    cthash_absorb(&xof, secret_key, FIXED_SECRET_KEY_BYTES);
    cthash_absorb(&xof, ciphertext, FIXED_CIPHERTEXT_BYTES);
    cthash_finish(&xof, SHAKE_SUFFIX);
    cthash_squeeze(&xof, shared_secret, FIXED_SHARED_SECRET_BYTES);
    return ENGINE_OK;
}
