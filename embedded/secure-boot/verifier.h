/* What the boot loader asks of a signature scheme. */
#ifndef EMBEDDED_VERIFIER_H
#define EMBEDDED_VERIFIER_H

#include <crosstls/fixed.h>

/* In flash_key. It is written at the factory, and then locked. */
typedef struct trusted_key {
    uint32_t key_length;
    uint32_t expanded_length; /* 0, except for a CROSS key that was expanded ahead of time */
    uint8_t bytes[];          /* the public key, then its expansion */
} trusted_key;

engine_status verify_image(const trusted_key *key, const fixed_reader *signature,
                           const engine_message *image);

#endif
