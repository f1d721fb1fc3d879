/* Between bytes and OpenSSL's keys, for classical.c. OpenSSL's own encoders and decoders would
 * search every provider's list for each key, and accept more forms than the formats allow. */
#ifndef PROVIDER_SCHEMES_CLASSICAL_FORMAT_H
#define PROVIDER_SCHEMES_CLASSICAL_FORMAT_H

#include "scheme.h"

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

/* An algorithm's `detail`: how it uses a kind. */
struct classical {
    const struct algorithm *algorithm;
    const struct classical_kind *kind;
    const char *digest;       /* NULL for EdDSA */
    bool secret_holds_public; /* whether an ECPrivateKey has its optional publicKey */
};

enum half { PUBLIC_HALF, SECRET_HALF, HALVES };

/* No function raises an error of its own. A reader may overlook faults, since classical.c compares
 * its input with what the writer makes of the key. */
struct classical_format {
    EVP_PKEY *(*read)(const struct classical *classical, enum half half, struct bytes encoded);
    bool (*write)(const struct classical *classical, enum half half, const EVP_PKEY *key,
                  struct buffer *out);
    const char *descriptions[HALVES]; /* each completes "the half is not ..." */
};

extern const struct classical_format rsa_format;
extern const struct classical_format ec_format;
extern const struct classical_format bare_format;

/* EVP_PKEY_fromdata. */
EVP_PKEY *key_from_params(const struct algorithm *algorithm, const char *type, int selection,
                          OSSL_PARAM params[]);
/* Allocates `out` for one of the key's octet strings. */
bool key_octets(const EVP_PKEY *key, const char *name, struct buffer *out);

#define FAIL_HALF(key, reason, fault)                                                              \
    FAIL((key)->algorithm, reason, "the %s half " fault, (key)->algorithm->variant)

/* For a scheme whose keys have one of OpenSSL's as their state. */
bool pkey_adopt_public(struct key *key);
void pkey_free_state(struct key *key);

#endif
