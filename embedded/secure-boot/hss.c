/* LMS and HSS. The public key names its own parameters. */
#include <stateful.h>
#include <string.h>

#include "verifier.h"

static bool read_image(void *image, size_t offset, uint8_t *bytes, size_t length)
{
    memcpy(bytes, (const uint8_t *)image + offset, length);
    return true;
}

const char *find_fault(const trusted_key *key, size_t signature_length, const uint8_t *image,
                       size_t image_length)
{
    const stateful_source signature = {read_signature, NULL, signature_length};
    const stateful_source message = {read_image, (void *)image, image_length};
    const stateful_status status =
        stateful_hss_verify_stream(&signature, &message, key->bytes, key->key_length);
    return status == STATEFUL_OK ? NULL : stateful_status_text(status);
}
