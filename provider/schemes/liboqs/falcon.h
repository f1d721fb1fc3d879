/* Falcon's private key in PKCS#8: oqs-provider's form, or Bouncy Castle's, which is only read. */
#ifndef PROVIDER_SCHEMES_LIBOQS_FALCON_H
#define PROVIDER_SCHEMES_LIBOQS_FALCON_H

#include "scheme.h"

bool falcon_decode_private(struct key *key, struct bytes der);

#endif
