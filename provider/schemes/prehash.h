/* OpenSSL's digests, for schemes. */
#ifndef PROVIDER_SCHEMES_PREHASH_H
#define PROVIDER_SCHEMES_PREHASH_H

#include "scheme.h"

/* Hashes the message with the algorithm's `prehash`. SHAKE gives its `digest_bytes`. */
extern const struct digester prehash_digester;

/* A started hash, or NULL with no error of ours. `query` and `params` may be NULL. */
EVP_MD_CTX *hash_begin(const struct algorithm *algorithm, const char *name, const char *query,
                       const OSSL_PARAM params[]);

#endif
