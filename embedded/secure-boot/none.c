/* No scheme. What another boot loader has beyond this one is the code of its scheme. */
#include "verifier.h"

engine_status verify_image(const trusted_key *key, const fixed_reader *signature,
                           const engine_message *image)
{
    (void)key, (void)signature, (void)image;
    return ENGINE_ERROR_UNSUPPORTED;
}
