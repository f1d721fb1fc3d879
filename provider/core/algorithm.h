/* The rows of algorithms.def, and what one loaded provider knows about each. */
#ifndef PROVIDER_CORE_ALGORITHM_H
#define PROVIDER_CORE_ALGORITHM_H

#include "core/bytes.h"

#include <openssl/core.h>
#include <stdbool.h>

/* Inside ALGORITHM, an identifier of that row's own. It is made from the row's scheme and line,
 * since a name such as SLH-DSA-SHA2-128f is no identifier. */
#define OF_ROW(word) OF_LINE(word, SCHEME, __LINE__)
#define OF_LINE(word, scheme, line) OF_NUMBER(word, scheme, line)
#define OF_NUMBER(word, scheme, number) word##_of_##scheme##_line_##number

enum {
#define ALGORITHM(...) OF_ROW(INDEX),
#include "algorithms.def"
#undef ALGORITHM
    ROW_COUNT
};

enum { ALIAS_BYTES = 32 };

/* Which words of `tls_algorithms` may include a row: `*` and `usual`; `usual`; only `all`. Or the
 * setting has no say, since TLS has the algorithm without this provider. */
enum tls_circle { IN_STAR, IN_USUAL, IN_ALL, OPENSSLS_OWN };

struct provider;

struct algorithm {
    const char *name;
    const char *oid_text; /* NULL: it has no files */
    const char *variant;  /* what its scheme calls it */
    unsigned category;
    unsigned code_point;         /* 0: not offered in TLS */
    const struct scheme *scheme; /* NULL: this build does not offer the algorithm */

    /* Set when the provider loads. */
    const struct provider *provider;
    ASN1_OBJECT *oid;
    const char *object_name; /* a name of the OID in this process, which may not be `name` */
    char *names;             /* all that OpenSSL may ask for it by, separated by colons */

    /* Set by the scheme. */
    void *detail;
    /* Optional, in place of operations/keymgmt.c. OpenSSL then writes the row's files, and
     * reads those that we cannot. */
    const OSSL_DISPATCH *key_manager;
    char alias[ALIAS_BYTES]; /* another name, or empty; a signature goes by this one in TLS */
    struct lengths public_key;
    struct lengths secret_key;
    struct lengths signature;
    /* Any bytes of the right length are a secret key, so callers may pass it as "seed". */
    bool secret_is_seed;
    unsigned key_bits; /* if a key's "bits" are not its security bits */
    enum tls_circle tls_circle;
    size_t digest_bytes; /* with a digester */
    const char *prehash; /* OpenSSL's name for the hash of `prehash_digester` */
    size_t ciphertext_bytes;
    size_t shared_secret_bytes;
    size_t randomness_bytes; /* of one signature or encapsulation, if a caller may give them */
};

/* Fills the provider's rows, opens each in its scheme, and registers the OIDs with OpenSSL. */
bool algorithms_open(struct provider *provider);
void algorithms_close(struct provider *provider);
/* Hands a row, or a part of one, over to a scheme. If that lacks it, it is left with none. */
bool algorithm_open_as(struct algorithm *algorithm, const struct scheme *scheme);
void algorithm_close(struct algorithm *algorithm);

bool algorithm_signs(const struct algorithm *algorithm);
bool algorithm_exchanges_keys(const struct algorithm *algorithm);
unsigned category_bits(unsigned category);
unsigned algorithm_security_bits(const struct algorithm *algorithm);
/* Raises `reason` unless `length` is allowed. `what` names the thing, as in "public key". */
bool algorithm_check_length(const struct algorithm *algorithm, int reason, const char *what,
                            size_t length, struct lengths allowed);
/* From OpenSSL's private generator. */
bool algorithm_draw_random(const struct algorithm *algorithm, uint8_t *out, size_t length);

#endif
