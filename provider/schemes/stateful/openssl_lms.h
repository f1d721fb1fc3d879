/* OpenSSL 4.1, if built with enable-lms, has a verifier named LMS under the OID of our HSS. The two
 * then share their names, and a property query sends its keys to us. It takes the bare LMS of RFC
 * 8554, without the word that starts an HSS key or signature. These keep that working, where
 * OpenSSL has it. */
#ifndef PROVIDER_SCHEMES_STATEFUL_OPENSSL_LMS_H
#define PROVIDER_SCHEMES_STATEFUL_OPENSSL_LMS_H

#include "scheme.h"

/* A scheme's `import`, which also takes a bare LMS public key. */
bool openssl_lms_import(struct key *key, struct bytes secret_key, struct bytes public_key);
/* A scheme's `verify`, which also takes a bare LMS signature. */
bool openssl_lms_verify(struct key *key, struct input input, struct bytes signature);

#endif
