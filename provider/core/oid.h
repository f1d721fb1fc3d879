/* X.509 and TLS find an algorithm through OpenSSL's table of objects, which a process shares. */
#ifndef PROVIDER_CORE_OID_H
#define PROVIDER_CORE_OID_H

#include "core/algorithm.h"

#include <openssl/opensslconf.h>
#include <openssl/opensslv.h>

/* Whether OpenSSL has an algorithm of its own, named LMS, under the OID of HSS. */
#if OPENSSL_VERSION_PREREQ(4, 1) && !defined(OPENSSL_NO_LMS)
#define OPENSSL_HAS_LMS true
#else
#define OPENSSL_HAS_LMS false
#endif

/* Enters the algorithm's OID, if it has one, and sets its `oid`, `object_name` and `names`. */
bool oid_register(struct algorithm *algorithm);
/* Whether a key under `oid` is one of the algorithm's. */
bool oid_names(const ASN1_OBJECT *oid, const struct algorithm *algorithm);

#endif
