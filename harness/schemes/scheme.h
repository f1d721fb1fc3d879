/* A provider for measuring only. It is loaded once for each scheme, under another name each time,
 * so its context is that one scheme. */
#ifndef SCHEMES_SCHEME_H
#define SCHEMES_SCHEME_H

#include <openssl/core_dispatch.h>
#include <openssl/core_names.h>
#include <openssl/crypto.h>
#include <openssl/params.h>

#include "library.h"

/* The words of a dispatch table. */
#define CALL(id, function)                                                                         \
    {                                                                                              \
        OSSL_FUNC_##id, (void (*)(void))(function)                                                 \
    }

/* Every level of security that libssl asks for by default passes with this. It is no claim. */
enum { NOMINAL_SECURITY_BITS = 128 };

enum { MAX_IDENTIFIER_BYTES = 64 };

struct scheme {
    const OSSL_CORE_HANDLE *core;
    OSSL_LIB_CTX *context;
    char *name;
    char *oid;
    char *names; /* "NAME:OID" */
    unsigned code_point;
    unsigned char identifier[MAX_IDENTIFIER_BYTES]; /* The AlgorithmIdentifier, in DER. */
    size_t identifier_size;

    size_t public_size;
    size_t secret_size;
    size_t signature_size;

    /* A scheme has either a library, or times. */
    bool has_library;
    struct library library;
    size_t sign_ns;
    size_t verify_ns;

    OSSL_ALGORITHM key_managers[2];
    OSSL_ALGORITHM signatures[2];
    OSSL_ALGORITHM encoders[5];
    OSSL_ALGORITHM decoders[3];
};

struct key {
    const struct scheme *scheme;
    unsigned char *bytes; /* The public key, and then any secret key. NULL in an empty key. */
    bool can_sign;
};

/* Fills in the scheme from its section of openssl.cnf, or says on standard error why not. */
bool read_settings(struct scheme *scheme, OSSL_FUNC_core_get_params_fn *get_params);

/* A key with zeroed room for its bytes. */
struct key *key_allocate(const struct scheme *scheme, bool can_sign);
size_t key_size(const struct scheme *scheme, bool can_sign);
void key_free(void *key);

bool made_up_sign(const struct key *key, unsigned char *signature, const unsigned char *message,
                  size_t message_size);
bool made_up_verify(const struct key *key, const unsigned char *signature, size_t size,
                    const unsigned char *message, size_t message_size);

extern const OSSL_DISPATCH KEY_MANAGER[], SIGNATURE[];
extern const OSSL_DISPATCH PUBLIC_TO_DER[], PUBLIC_TO_PEM[], PRIVATE_TO_DER[], PRIVATE_TO_PEM[];
extern const OSSL_DISPATCH PUBLIC_FROM_DER[], PRIVATE_FROM_DER[];

#endif
