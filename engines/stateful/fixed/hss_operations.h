/* HSS for engine/heapless.h. It only verifies. */
#define FIXED_STATEFUL_HASH (FIXED_HASHES == FIXED_KECCAK ? STATEFUL_SHAKE256 : STATEFUL_SHA256)

#include "../src/contract.h"
#include "../src/hss_stream.c"
#include "../src/lms.c"

/* A public key names its levels, and the shape of the top one. */
INLINE bool is_of_set(const uint8_t *public_key)
{
#if FIXED_LEVELS
    enum { WIDTH_w1, WIDTH_w2, WIDTH_w4, WIDTH_w8 };
    const tree top = {.hash = FIXED_STATEFUL_HASH,
                      .n = FIXED_N,
                      .height = FIXED_PASTE(FIXED_HEIGHT_, FIXED_ITEM(0, FIXED_PADDED_WORDS)),
                      .width = 1 << FIXED_PASTE(WIDTH_, FIXED_ITEM(1, FIXED_PADDED_WORDS))};
    return load_be32(public_key) == FIXED_LEVELS &&
           load_be32(public_key + 4) == stateful_lms_type(&top) &&
           load_be32(public_key + 4 + LMS_KEY_OTS_TYPE) == stateful_lms_ots_type(&top);
#else
    return public_key != NULL;
#endif
}

static engine_status heapless_verify(const uint8_t *public_key, const fixed_reader *signature,
                                     const engine_message *message)
{
    static const hss_method method = {NULL, add_chain_ends_in_turn};
    if (!is_of_set(public_key))
        return ENGINE_ERROR_KEY;
    const stateful_source source = {signature->read, signature->context, signature->length};
    return translated(
        stateful_hss_verify_by(&method, &source, message, public_key, FIXED_PUBLIC_KEY_BYTES));
}
