#ifndef SLHDSA_VERIFY_H
#define SLHDSA_VERIFY_H

#include "message.h"

/* All that can be judged without hashing. */
slhdsa_status slhdsa_check_signed(const slhdsa_hasher *hasher, const uint8_t *signature,
                                  size_t length, const slhdsa_message *message);
/* For arguments that have been checked. */
slhdsa_status slhdsa_verify_checked(const slhdsa_hasher *hasher, const uint8_t *signature,
                                    const engine_message *message);
/* Those two in turn. */
slhdsa_status slhdsa_verify_with(const slhdsa_hasher *hasher, const uint8_t *signature,
                                 size_t length, const slhdsa_message *message);

#endif
