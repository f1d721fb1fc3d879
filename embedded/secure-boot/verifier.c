/* Whichever set the build has chosen. */
#include "verifier.h"

engine_status verify_image(const trusted_key *key, const fixed_reader *signature,
                           const engine_message *image)
{
    if (key->key_length != FIXED_PUBLIC_KEY_BYTES)
        return ENGINE_ERROR_KEY_LENGTH;
#ifdef EXPANDED
    if (key->expanded_length != FIXED_EXPANDED_BYTES)
        return ENGINE_ERROR_KEY_LENGTH;
    return fixed_verify_expanded(key->bytes, key->bytes + FIXED_PUBLIC_KEY_BYTES, signature, image);
#else
    return fixed_verify(key->bytes, signature, image);
#endif
}
