#ifndef SLHDSA_VERIFY_H
#define SLHDSA_VERIFY_H

#include "hasher.h"

/* All that can be judged without hashing. */
slhdsa_status slhdsa_check_signed(const slhdsa_hasher *hasher, const uint8_t *signature,
                                  size_t length, const slhdsa_message *message);
/* Checks its other arguments, then the signature. */
slhdsa_status slhdsa_verify_with(const slhdsa_hasher *hasher, const uint8_t *signature,
                                 size_t length, const slhdsa_message *message);
slhdsa_status slhdsa_verify_source_with(slhdsa_hasher hasher, const uint8_t *signature,
                                        size_t length, const slhdsa_message *message,
                                        const slhdsa_source *source);

#endif
