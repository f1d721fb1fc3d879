/* CROSS. The build gives SET, and MEMORY_BYTES, which cross_stream_memory_bytes must not exceed. */
#include <cross.h>

#include "verifier.h"

static uint8_t memory[MEMORY_BYTES];

const char *find_fault(const trusted_key *key, size_t signature_length, const uint8_t *image,
                       size_t image_length)
{
    const cross_stored_key stored = {
        .set = cross_set_by_name(SET),
        .public_key = key->bytes,
        .public_key_length = key->key_length,
        .matrix = key->matrix_length > 0 ? key->bytes + key->key_length : NULL,
        .matrix_length = key->matrix_length,
    };
    uint8_t digest[CROSS_MAX_DIGEST_BYTES];
    cross_message message;
    cross_message_init(&message, stored.set);
    cross_message_update(&message, image, image_length);
    cross_message_digest(&message, digest);

    const cross_source signature = {read_signature, NULL, signature_length};
    const cross_status status =
        cross_verify_stream(&stored, &signature, digest, memory, sizeof memory);
    return status == CROSS_OK ? NULL : cross_status_text(status);
}
