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

enum { SIGNATURE_ROOM = SIGNATURE_AREA_BYTES - sizeof(manifest) };

bool read_signature(void *unused, size_t offset, uint8_t *bytes, size_t length)
{
    (void)unused;
    if (offset > SIGNATURE_ROOM || length > SIGNATURE_ROOM - offset)
        return false;
    memcpy(bytes, ((const manifest *)flash_signature)->signature + offset, length);
    return true;
}

static void check_image(void *result)
{
    const char **fault = result;
    const manifest claimed = *(const manifest *)flash_signature;
    if (claimed.image_length > IMAGE_AREA_BYTES || claimed.signature_length > SIGNATURE_ROOM)
        *fault = "the image or its signature is larger than its area of flash";
    else
        *fault = find_fault((const trusted_key *)flash_key, claimed.signature_length, flash_image,
                            claimed.image_length);
}

int main(void)
{
    const char *fault = "it was not checked";
    meter("verify", check_image, &fault, NULL);
    if (fault != NULL) {
        printf("boot: rejected: %s\n", fault);
        return EXIT_FAILURE;
    }
    puts("boot: accepted");
    board_start_image();
}
