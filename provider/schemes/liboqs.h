/* What liboqs*.c define, or without_liboqs.c in a build that lacks it. */
#ifndef PROVIDER_SCHEMES_LIBOQS_H
#define PROVIDER_SCHEMES_LIBOQS_H

#include "scheme.h"

extern const char *const liboqs_version; /* "liboqs-0.13.0", or NULL */
extern const struct scheme liboqs_scheme;
extern const struct scheme liboqs_cross_scheme;
extern const struct scheme liboqs_kem_scheme;

#endif
