/* The parameter sets of HSS. */
#ifndef STATEFUL_HSS_H
#define STATEFUL_HSS_H

#include "family.h"
#include "lms.h"

/* Where the LMS signature of a level starts. Each follows the public key of its own tree. */
size_t stateful_hss_level_offset(const stateful_params *params, unsigned level);

stateful_status stateful_hss_parse(stateful_params *params, stateful_scheme scheme,
                                   const char *text);
stateful_status stateful_hss_inspect(stateful_key_info *info, stateful_scheme scheme,
                                     const uint8_t *public_key, size_t length);

#endif
