/* SLH-DSA. The build gives SET. */
#include <slhdsa.h>

#include "verifier.h"

static bool read_next(void *context, uint8_t *bytes, size_t length)
{
    size_t *offset = context;
    *offset += length;
    return read_signature(NULL, *offset - length, bytes, length);
}

const char *find_fault(const trusted_key *key, size_t signature_length, const uint8_t *image,
                       size_t image_length)
{
    const slhdsa_set *set = slhdsa_set_by_name(SET);
    if (signature_length != set->signature_bytes)
        return slhdsa_status_text(SLHDSA_ERROR_SIGNATURE_LENGTH);
    const slhdsa_message message = {.bytes = image, .length = image_length};
    size_t offset = 0;
    const slhdsa_status status =
        slhdsa_verify_stream(set, read_next, &offset, &message, key->bytes, key->key_length);
    return status == SLHDSA_OK ? NULL : slhdsa_status_text(status);
}
