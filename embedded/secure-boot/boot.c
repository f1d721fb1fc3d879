/* A boot loader: it starts the image in flash only if the trusted key has signed it. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "board.h"
#include "meter.h"
#include "verifier.h"

/* In flash_signature. Whoever updates the image writes this, so none of it is trusted. */
typedef struct manifest {
    uint32_t image_length;
    uint32_t signature_length;
    uint8_t signature[];
} manifest;

enum { SIGNATURE_ROOM = SIGNATURE_AREA_BYTES - sizeof(manifest), PAGE_BYTES = 4096 };

/* A board with serial flash would ask its driver in these two. */
static bool read_signature(void *unused, size_t offset, uint8_t *bytes, size_t length)
{
    (void)unused;
    memcpy(bytes, ((const manifest *)flash_signature)->signature + offset, length);
    return true;
}

static bool image_page(void *claimed, uint64_t offset, const uint8_t **bytes, size_t *length)
{
    const size_t left = ((const manifest *)claimed)->image_length - (size_t)offset;
    *bytes = flash_image + offset;
    *length = left < PAGE_BYTES ? left : PAGE_BYTES;
    return true;
}

static void check_image(void *result)
{
    engine_status *status = result;
    manifest claimed = *(const manifest *)flash_signature;
    const fixed_reader signature = {read_signature, NULL, claimed.signature_length};
    const engine_message image = {.source = &(engine_source){image_page, &claimed}};
    if (claimed.image_length <= IMAGE_AREA_BYTES && claimed.signature_length <= SIGNATURE_ROOM)
        *status = verify_image((const trusted_key *)flash_key, &signature, &image);
}

int main(void)
{
    engine_status status = ENGINE_ERROR_LENGTH;
    meter("verify", check_image, &status, NULL);
    if (status != ENGINE_OK) {
        printf("boot: rejected: %s\n", engine_status_text(status));
        return EXIT_FAILURE;
    }
    puts("boot: accepted");
    board_start_image();
}
