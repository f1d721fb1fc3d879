/* XMSS and XMSS^MT for engine/heapless.h. They only verify. */
#include "../src/contract.h"
#include "../src/xmss_stream.c"

static engine_status heapless_verify(const uint8_t *public_key, const fixed_reader *signature,
                                     const engine_message *message)
{
    static const stateful_params params = {.hash = FIXED_HASHES == FIXED_SHA256   ? STATEFUL_SHA256
                                                   : FIXED_HASHES == FIXED_SHA512 ? STATEFUL_SHA512
                                                   : FIXED_FUNCTION == FIXED_FUNCTION_shake256
                                                       ? STATEFUL_SHAKE128
                                                       : STATEFUL_SHAKE256,
                                           .n = FIXED_N,
                                           .levels = FIXED_LEVELS,
                                           .heights = {FIXED_HEIGHT / FIXED_LEVELS},
                                           .widths = {XMSS_WIDTH},
                                           .signatures = UINT64_C(1) << FIXED_HEIGHT};
    if (load_be32(public_key) != FIXED_TYPE)
        return ENGINE_ERROR_KEY;
    const stateful_source source = {signature->read, signature->context, signature->length};
    return translated(verify_in_order(&params, NULL, &source, message, public_key));
}
