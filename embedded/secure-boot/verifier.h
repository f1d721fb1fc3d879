/* What the boot loader asks of a signature scheme. Each of the files beside this one answers it. */
#ifndef EMBEDDED_VERIFIER_H
#define EMBEDDED_VERIFIER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* In flash_key. It is written at the factory, and then locked. */
typedef struct trusted_key {
    uint32_t key_length;
    uint32_t matrix_length; /* 0, except for a CROSS key that was expanded ahead of time */
    uint8_t bytes[];        /* the public key, then the matrix */
} trusted_key;

/* Copies a part of the signature from flash. A board with serial flash would ask its driver. */
bool read_signature(void *unused, size_t offset, uint8_t *bytes, size_t length);

/* NULL if the signature is the key's for this image, and otherwise why not. */
const char *find_fault(const trusted_key *key, size_t signature_length, const uint8_t *image,
                       size_t image_length);

#endif
