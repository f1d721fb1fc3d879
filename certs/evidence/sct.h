/* Signed certificate timestamps in a certificate, as in RFC 6962, with any signature algorithm.
 * libcrypto's own take only ECDSA and RSA. Both functions return NULL, or what is wrong. */
#ifndef EVIDENCE_SCT_H
#define EVIDENCE_SCT_H

#include "witness.h"

/* Adds the extension, with an SCT from each log. The issuer must then sign the leaf again. */
const char *sct_embed(X509 *leaf, const X509 *issuer, const struct witnesses *logs);

/* Demands an SCT from each log, in order. No other thread may use the leaf meanwhile. */
const char *sct_check(X509 *leaf, const X509 *issuer, const struct witnesses *logs);

/* How many SCTs the leaf has, whoever signed them. */
int sct_count(const X509 *leaf);

/* Adds an extension that is not critical, and holds an OCTET STRING, as that of SCTs does. */
bool add_octets(X509 *certificate, const char *oid, const struct writer *value);

#endif
