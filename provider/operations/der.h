/* Keys in ASN.1:
 *
 *   SubjectPublicKeyInfo  SEQUENCE { SEQUENCE { OID }, BIT STRING { public key } }
 *   PrivateKeyInfo        SEQUENCE { 0, SEQUENCE { OID }, OCTET STRING { the scheme's encoding } }
 */
#ifndef PROVIDER_OPERATIONS_DER_H
#define PROVIDER_OPERATIONS_DER_H

#include "scheme.h"

#include <openssl/x509.h>

/* NULL after an error. */
X509_PUBKEY *der_from_public_key(const struct key *key);
PKCS8_PRIV_KEY_INFO *der_from_private_key(const struct key *key);

/* Input that is not this algorithm's is no error: it is another decoder's. */
enum der_result { DER_READ, DER_NOT_OURS, DER_INVALID };

/* These fill an empty key. */
enum der_result der_read_public_key(struct key *key, BIO *in);
enum der_result der_read_private_key(struct key *key, BIO *in);

/* Which structure a selection asks an encoder or decoder for: the private one before the public. */
int der_does_private(void *provider, int selection);
int der_does_public(void *provider, int selection);

#endif
