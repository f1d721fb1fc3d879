/* SLH-DSA for engine/heapless.h. */
#include "../src/chains.c"
#include "../src/hasher.c"
#include "../src/message.c"
#include "../src/root.c"
#include "../src/stream.c"
#include "../src/verify.c"

const slhdsa_params slhdsa_fixed_params =
    FIXED_APPLY(SLHDSA_PARAMS, NULL, FIXED_HASHES == FIXED_KECCAK, false, FIXED_ROW);

/* Only keys and signatures are made by the kernels, so a verifier links nothing of them. */
#if FIXED_HASHES == FIXED_KECCAK
#include "../kernels/shake.c"

static void permute_lane(void *state)
{
    engine_keccak_permute(state);
}

static void digest_lane(void *digest, const void *state, size_t words)
{
    uint64_t copy[KECCAK_WORDS];
    copy_bytes(copy, state, sizeof copy);
    engine_keccak_permute(copy);
    copy_bytes(digest, copy, 8 * words);
}

static const cthash_backend one_lane = {.keccak_permute = permute_lane,
                                        .keccak_digest = digest_lane};
#else
#include "../../core/sha2/lanes.c"
#include "../kernels/sha2.c"

void cthash_sha256_words(uint32_t state[8], uint32_t block[16])
{
    for (size_t i = 0; i < 16; i++)
        store_be32((uint8_t *)(block + i), block[i]);
    engine_sha256_blocks(state, (const uint8_t *)block, 1);
}

static const cthash_backend one_lane = {
    .sha256_lanes = cthash_sha256_lanes_portable,
    .sha512_lanes = FIXED_HASHES & FIXED_SHA512 ? cthash_sha512_lanes_portable : NULL,
    .sha256_chain = cthash_sha256_chain_portable};
#endif

const cthash_backend *slhdsa_default_backend(void)
{
    return &one_lane;
}

static engine_status heapless_derive_keys(uint8_t *public_key, uint8_t *secret_key,
                                          const uint8_t *seed)
{
    return translated(slhdsa_derive_keys(&slhdsa_fixed_params.set, public_key, secret_key, seed,
                                         FIXED_SEED_BYTES));
}

static engine_status heapless_sign(const uint8_t *secret_key, const fixed_writer *signature,
                                   const engine_message *message, const engine_coins *coins)
{
    const slhdsa_status status = sign(&slhdsa_fixed_params.set, signature->write,
                                      signature->context, message, secret_key, coins->randomness);
    cthash_wipe_stack_bytes(SECRET_STACK_BYTES);
    return translated(status);
}

static bool read_next(void *context, uint8_t *bytes, size_t length)
{
    fixed_reader *rest = context;
    rest->length -= length;
    return rest->read(rest->context, FIXED_SIGNATURE_BYTES - rest->length - length, bytes, length);
}

static engine_status heapless_verify(const uint8_t *public_key, const fixed_reader *signature,
                                     const engine_message *message)
{
    fixed_reader rest = *signature;
    slhdsa_hasher hasher;
    slhdsa_hasher_init(&hasher, &slhdsa_fixed_params.set, NULL, public_key, NULL);
    verifier it = {.hasher = &hasher, .read = read_next, .context = &rest};
    return translated(verify(&it, message));
}
