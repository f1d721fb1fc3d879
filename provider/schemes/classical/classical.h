/* RSA, ECDSA, EdDSA and ECDH from OpenSSL, as the classical part of a pair. The part's `variant` is
 * a name in classical.c. It has no rows of its own. */
#ifndef PROVIDER_SCHEMES_CLASSICAL_CLASSICAL_H
#define PROVIDER_SCHEMES_CLASSICAL_CLASSICAL_H

#include "scheme.h"

/* Its `open` is for key exchange. */
extern const struct scheme classical_scheme;

/* For signing. `digest` is NULL for EdDSA. An ECPrivateKey is read with or without its optional
 * point, and kept as `secret_holds_public` says. */
bool classical_open(struct algorithm *part, const char *digest, bool secret_holds_public);

#endif
