/* CROSS for engine/heapless.h. The fast build signs with more memory, and keeps the commitments. */
#define CROSS_SHAPE FIXED_SHAPE
#define CROSS_ISA small

#include "../src/derive.c"
#include "../src/message.c"
#include "../src/params.c"
#include "../src/stream/matrix.c"
#include "../src/stream/round.c"
#include "../src/stream/sign.c"
#include "../src/stream/verify.c"
#include "../src/stream/walk.c"
#include "../src/stream/work.c"

const cross_params cross_fixed_params = SET(FIXED_ROW);
static const cross_set *const chosen = &cross_fixed_params.set;

_Static_assert(FIXED_N == SEED_BYTES && FIXED_ITEM(2, FIXED_SIZES) == RESPONSE_BYTES &&
                   FIXED_PUBLIC_KEY_BYTES == DIGEST_BYTES + S_BYTES &&
                   FIXED_EXPANDED_BYTES == PREFIX_BYTES + DIGEST_BYTES + sizeof(key_matrices),
               "cross_set.h must have the shape's sizes");

/* What cross_stream_memory_bytes gives for each task. The calls check that it is enough. */
#define LAST_COLUMN(shape, corner, t, w, nodes, bits_chall1, bits_chall2) bits_chall2
enum {
    SHUFFLE_BYTES =
        2 * FIXED_ROUNDS + CEIL_DIV(FIXED_APPLY(LAST_COLUMN, FIXED_ROW), 8) + SHUFFLE_SLACK,
    EXPANDED_MEMORY = ROUND_UP(sizeof(stream_work), STREAM_ALIGNMENT) +
                      ROUND_UP(sizeof(key_vectors), STREAM_ALIGNMENT) +
                      MAX(sizeof(lone_round), (size_t)SHUFFLE_BYTES) +
                      FIXED_ROUNDS * (sizeof(fp) + sizeof(bool)) + STREAM_ALIGNMENT - 1,
    USUAL_MEMORY = EXPANDED_MEMORY + sizeof(key_matrices),
    SIGNING_MEMORY = USUAL_MEMORY + ENGINE_FAST * FIXED_ROUNDS * DIGEST_BYTES,
};

static engine_status translated(cross_status status)
{
    return status == CROSS_ERROR_STREAM   ? ENGINE_ERROR_STREAM
           : status == CROSS_ERROR_MATRIX ? ENGINE_ERROR_KEY
                                          : (engine_status)status;
}

static void absorb_piece(void *xof, const uint8_t *piece, size_t length)
{
    cthash_absorb(xof, piece, length);
}

static NOINLINE bool digest_of(uint8_t *digest, const engine_message *message)
{
    cthash_sponge xof;
    cthash_init(&xof, &cthash_keccak_portable, RATE);
    const bool whole = each_piece(message, absorb_piece, &xof);
    xof_digest(&xof, &cross_fixed_params, digest);
    return whole;
}

static engine_status heapless_derive_keys(uint8_t *public_key, uint8_t *secret_key,
                                          const uint8_t *seed)
{
    uint8_t memory[USUAL_MEMORY];
    memmove(secret_key, seed, FIXED_SEED_BYTES);
    return translated(cross_derive_public_key_stream(chosen, public_key, secret_key,
                                                     FIXED_SEED_BYTES, memory, sizeof memory));
}

static engine_status heapless_sign(const uint8_t *secret_key, const fixed_writer *signature,
                                   const engine_message *message, const engine_coins *coins)
{
    uint8_t digest[DIGEST_BYTES], randomness[FIXED_RANDOMNESS_BYTES], memory[SIGNING_MEMORY];
    if (!digest_of(digest, message))
        return ENGINE_ERROR_STREAM;
    memcpy(randomness, coins->randomness, sizeof randomness);
    cross_status status = CROSS_OK;
    if (coins->drawn)
        status = cross_hedge_stream(chosen, randomness, digest, secret_key, FIXED_SEED_BYTES);
    if (status == CROSS_OK)
        status = cross_sign_stream(chosen, signature->write, signature->context, digest, secret_key,
                                   FIXED_SEED_BYTES, randomness, memory, sizeof memory);
    cthash_wipe(randomness, sizeof randomness);
    return translated(status);
}

static engine_status verify_in(uint8_t *memory, size_t length, const uint8_t *public_key,
                               const uint8_t *expanded, const fixed_reader *signature,
                               const engine_message *message)
{
    const cross_stored_key key = {chosen, public_key, FIXED_PUBLIC_KEY_BYTES, expanded,
                                  FIXED_EXPANDED_BYTES};
    const cross_source source = {signature->read, signature->context, signature->length};
    uint8_t digest[DIGEST_BYTES];
    if (!digest_of(digest, message))
        return ENGINE_ERROR_STREAM;
    return translated(cross_verify_stream(&key, &source, digest, memory, length));
}

static engine_status heapless_verify(const uint8_t *public_key, const fixed_reader *signature,
                                     const engine_message *message)
{
    uint8_t memory[USUAL_MEMORY];
    return verify_in(memory, sizeof memory, public_key, NULL, signature, message);
}

static engine_status heapless_verify_expanded(const uint8_t *public_key, const uint8_t *expanded,
                                              const fixed_reader *signature,
                                              const engine_message *message)
{
    uint8_t memory[EXPANDED_MEMORY];
    return verify_in(memory, sizeof memory, public_key, expanded, signature, message);
}

static engine_status heapless_expand(uint8_t *expanded, const uint8_t *public_key)
{
    return translated(cross_expand_matrix(chosen, expanded, public_key, FIXED_PUBLIC_KEY_BYTES));
}
