/* No scheme. What another boot loader has beyond this one is the code of its scheme. */
#include "verifier.h"

const char *find_fault(const trusted_key *key, size_t signature_length, const uint8_t *image,
                       size_t image_length)
{
    (void)key, (void)signature_length, (void)image, (void)image_length;
    return "no scheme";
}
