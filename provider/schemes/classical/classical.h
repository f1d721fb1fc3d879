/* RSA, ECDSA and EdDSA from OpenSSL, as the classical half of a key. Every function raises an error
 * in the name of `algorithm` when it fails. */
#ifndef PROVIDER_SCHEMES_CLASSICAL_CLASSICAL_H
#define PROVIDER_SCHEMES_CLASSICAL_CLASSICAL_H

#include "core/error.h"

#include <openssl/evp.h>

struct classical_kind {
    const char *name;
    const struct classical_format *format;
    const char *type; /* OpenSSL's name for the key */
    unsigned bits;
    bool pss;
    size_t public_bytes;
    struct lengths secret_key;
    struct lengths signature;
};

/* How one algorithm uses a kind. */
struct classical {
    const struct algorithm *algorithm;
    const struct classical_kind *kind;
    const char *digest;       /* NULL for EdDSA */
    bool secret_holds_public; /* whether an ECPrivateKey has its optional publicKey */
};

/* NULL, without an error, if there is none. */
const struct classical_kind *classical_kind_named(const char *name);

EVP_PKEY *classical_generate(const struct classical *classical);
/* These accept only the bytes that writing the key would give back, with or without an
 * ECPrivateKey's point. */
EVP_PKEY *classical_read_public(const struct classical *classical, struct bytes encoded);
EVP_PKEY *classical_read_secret(const struct classical *classical, struct bytes encoded);
/* Release `out` with OPENSSL_clear_free, after a failure too. */
bool classical_write_public(const struct classical *classical, const EVP_PKEY *key,
                            struct buffer *out);
bool classical_write_secret(const struct classical *classical, const EVP_PKEY *key,
                            struct buffer *out);
/* OpenSSL's full test, which for RSA includes that of its primes. */
bool classical_check(const struct classical *classical, EVP_PKEY *key);

/* `signature` has room for the kind's longest. */
bool classical_sign(const struct classical *classical, EVP_PKEY *key, struct bytes message,
                    uint8_t *signature, size_t *length);
bool classical_verify(const struct classical *classical, EVP_PKEY *key, struct bytes message,
                      struct bytes signature);

#endif
