/* The private key as oqs-provider writes it inside PKCS#8: one more OCTET STRING, of the secret key
 * and then the public key, which is optional. For schemes whose halves have fixed lengths. */
#ifndef PROVIDER_SCHEMES_OQS_ENCODING_H
#define PROVIDER_SCHEMES_OQS_ENCODING_H

#include "scheme.h"

bool oqs_encode_private(const struct key *key, struct buffer *out);
bool oqs_decode_private(struct key *key, struct bytes der);
/* The first step of decoding, for a scheme that divides the content in its own way. */
bool oqs_unwrap_private(const struct algorithm *algorithm, struct bytes der, struct bytes *content);
/* Cuts the next element, which must have this tag, off `rest`. It raises no error of ours. */
bool der_take(struct bytes *rest, int tag, struct bytes *content);

#endif
