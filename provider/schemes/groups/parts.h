/* OpenSSL's key exchanges, as parts of a hybrid group. They have no rows of their own. */
#ifndef PROVIDER_SCHEMES_GROUPS_PARTS_H
#define PROVIDER_SCHEMES_GROUPS_PARTS_H

#include "scheme.h"

extern const struct scheme ecdh_scheme;
extern const struct scheme mlkem_scheme;

extern const struct scheme group_hybrid_scheme;

#endif
