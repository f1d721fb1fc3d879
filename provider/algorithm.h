/* The rows of algorithms.def, and what one loaded provider knows about each. */
#ifndef PROVIDER_ALGORITHM_H
#define PROVIDER_ALGORITHM_H

#include <cross.h>
#include <openssl/types.h>
#include <stdbool.h>

enum row {
#define ALGORITHM(name, ...) ROW_##name,
#include "algorithms.def"
#undef ALGORITHM
    ROW_COUNT
};

struct algorithm {
    const char *name;
    const char *oid_text;
    const char *liboqs_name;
    unsigned category;
    unsigned code_point; /* 0: not offered in TLS */

    /* Set when the provider loads. */
    const struct provider *provider;
    const struct engine *engine; /* NULL: this build does not offer the algorithm */
    const cross_set *set;        /* NULL unless it is CROSS */
    struct OQS_SIG *liboqs;      /* NULL unless liboqs serves it */
    ASN1_OBJECT *oid;
    size_t public_key_bytes;
    size_t secret_key_bytes;
    size_t signature_bytes;
    bool signature_may_be_shorter;
};

/* Fills the provider's rows, gives each its engine, and registers the OIDs with OpenSSL. */
bool algorithms_open(struct provider *provider);
void algorithms_close(struct provider *provider);

unsigned algorithm_security_bits(const struct algorithm *algorithm);
/* Makes `identifier` the AlgorithmIdentifier of both keys and signatures: the OID alone. */
bool algorithm_identify(const struct algorithm *algorithm, X509_ALGOR *identifier);

#endif
