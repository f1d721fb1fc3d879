/* Hybrid groups, and OpenSSL's ML-KEM as a part of one. That has no rows of its own. */
#ifndef PROVIDER_SCHEMES_GROUPS_PARTS_H
#define PROVIDER_SCHEMES_GROUPS_PARTS_H

#include "scheme.h"

extern const struct scheme mlkem_scheme;
extern const struct scheme group_hybrid_scheme;

#endif
