/* How a key is encrypted: the AlgorithmIdentifier of PKCS#8's EncryptedPrivateKeyInfo. */
#ifndef KEYS_ENCRYPTION_H
#define KEYS_ENCRYPTION_H

#include <openssl/x509.h>

/* Each has a fresh salt and IV, and is NULL on failure. */
X509_ALGOR *encryption_strong(void);
X509_ALGOR *encryption_like(const X509_ALGOR *old); /* its cipher, its derivation and its cost */

#endif
