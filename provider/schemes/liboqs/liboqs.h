/* What this folder defines, or absent.c in a build without liboqs. */
#ifndef PROVIDER_SCHEMES_LIBOQS_LIBOQS_H
#define PROVIDER_SCHEMES_LIBOQS_LIBOQS_H

#include "scheme.h"

extern const char *const liboqs_version; /* "liboqs-0.13.0", or NULL */
extern const struct scheme liboqs_scheme;
extern const struct scheme liboqs_kem_scheme;

#endif
