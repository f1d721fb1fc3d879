/* OpenSSL's ML-DSA behind `struct scheme`, so that it is a half like any row. Under `accelerate`,
 * opening it gives ours. */
#ifndef PROVIDER_SCHEMES_COMPOSITE_MLDSA_H
#define PROVIDER_SCHEMES_COMPOSITE_MLDSA_H

#include "scheme.h"

/* The secret key is the 32-byte seed, or FIPS 204's expanded key. */
extern const struct scheme mldsa_seed_scheme;
extern const struct scheme mldsa_expanded_scheme;

/* The signature options of a scheme that takes a context string and no more. */
extern const OSSL_PARAM context_string_only[];

#endif
