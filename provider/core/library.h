/* The library context from which the provider takes randomness, digests and classical keys. */
#ifndef PROVIDER_CORE_LIBRARY_H
#define PROVIDER_CORE_LIBRARY_H

#include <openssl/core.h>

/* Borrowed, and valid for as long as the provider is. */
OSSL_LIB_CTX *library_find(const OSSL_CORE_HANDLE *handle, const OSSL_DISPATCH *core);

#endif
