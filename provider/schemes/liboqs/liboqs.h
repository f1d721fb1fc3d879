/* What this folder defines, or absent.c in a build without liboqs. */
#ifndef PROVIDER_SCHEMES_LIBOQS_LIBOQS_H
#define PROVIDER_SCHEMES_LIBOQS_LIBOQS_H

#include "scheme.h"

extern const char *const liboqs_version; /* "liboqs-0.13.0", or NULL */
extern const struct scheme liboqs_scheme;
extern const struct scheme liboqs_kem_scheme;

/* For signature.c: oqs-provider's private key, or Bouncy Castle's, which is only read. */
bool falcon_decode_private(struct key *key, struct bytes der);

#endif
