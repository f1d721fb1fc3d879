/* `accelerate`: standing in for OpenSSL's ML-DSA, ML-KEM, X25519 and X25519MLKEM768.
 *
 * What a handshake does is ours: new keys, public keys, signatures and shared secrets. Every other
 * question about a key goes to OpenSSL's own key manager, and it writes the files and reads
 * the lattice schemes' private keys. So formats, their settings and their errors are those of
 * whichever OpenSSL is running. */
#ifndef PROVIDER_SCHEMES_STANDARD_STANDARD_H
#define PROVIDER_SCHEMES_STANDARD_STANDARD_H

#include "scheme.h"

#include <openssl/core.h>

/* Reads the setting, and leaves the families that are in force as its text, or "none". */
bool standard_configure(struct provider *provider);
/* `family` is a word of the setting, such as "ML-KEM". */
bool standard_is_on(const struct provider *provider, const char *family);

/* key_manager.c: that of a row of standard.def. */
const OSSL_DISPATCH *standard_key_manager(const struct algorithm *algorithm);

/* x25519.c: the row, and the part of a hybrid. A build without s2n-bignum opens neither. */
extern const struct scheme x25519_scheme;
extern const struct scheme x25519_part_scheme;

#endif
