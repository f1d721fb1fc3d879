/* BIKE for engine/heapless.h. The working memory is on the stack. */
#define BIKE_HEADER "portable.h"
#define PARAMS_OF(owner) ((void)(owner), &chosen)

#include "../src/kem.h"

static const bike_params chosen = BIKE_PARAMS(FIXED_ROW);

#include "../src/kem.c"

/* The deepest chain is that of the sampler's lists, below a sponge. */
enum { SECRET_STACK_BYTES = 2816 };

#define WITH_MEMORY(words, operation, ...)                                                         \
    do {                                                                                           \
        word memory[words];                                                                        \
        operation(&(const bike_job){&chosen, &cthash_keccak_portable, memory}, __VA_ARGS__);       \
        cthash_wipe(memory, sizeof memory);                                                        \
        cthash_wipe_stack_bytes(SECRET_STACK_BYTES);                                               \
    } while (0)

static engine_status heapless_derive_keys(uint8_t *public_key, uint8_t *secret_key,
                                          const uint8_t *seed)
{
    WITH_MEMORY(DERIVE_WORDS(FIXED_R), derive, secret_key, seed);
    memcpy(public_key, secret_key + public_key_at(&chosen), FIXED_PUBLIC_KEY_BYTES);
    return ENGINE_OK;
}

static engine_status heapless_encapsulate(const uint8_t *public_key, uint8_t *ciphertext,
                                          uint8_t *shared_secret, const uint8_t *randomness)
{
    if (has_unused_bits(&chosen, public_key))
        return ENGINE_ERROR_KEY;
    WITH_MEMORY(ENCAPSULATE_WORDS(FIXED_R), encapsulate, ciphertext, shared_secret, public_key,
                randomness);
    return ENGINE_OK;
}

static engine_status heapless_decapsulate(const uint8_t *secret_key, uint8_t *shared_secret,
                                          const uint8_t *ciphertext)
{
    if (has_unused_bits(&chosen, ciphertext))
        return ENGINE_ERROR_CIPHERTEXT;
    WITH_MEMORY(DECAPSULATE_WORDS(FIXED_R, FIXED_D), decapsulate, shared_secret, ciphertext,
                secret_key);
    return ENGINE_OK;
}
