/* Checks an update that is in memory-mapped flash. ../secure-boot/boot.c reads one in pieces. */
#include <crosstls/fixed.h>
#include <string.h>

#include "key.h"

_Static_assert(sizeof public_key == FIXED_PUBLIC_KEY_BYTES, "the key is of another set");

typedef struct update {
    uint8_t signature[FIXED_SIGNATURE_BYTES];
    uint8_t image[256 * 1024];
} update;

static const update *const slot = (const update *)0x08040000;

static bool read_signature(void *unused, size_t offset, uint8_t *bytes, size_t length)
{
    (void)unused;
    memcpy(bytes, slot->signature + offset, length);
    return true;
}

int main(void)
{
    const fixed_reader signature = {read_signature, NULL, sizeof slot->signature};
    const engine_message image = {.bytes = slot->image, .length = sizeof slot->image};
    return fixed_verify(public_key, &signature, &image) == ENGINE_OK ? 0 : 1;
}
