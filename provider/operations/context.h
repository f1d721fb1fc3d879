/* The state of one signing or verifying operation, and its options. */
#ifndef PROVIDER_OPERATIONS_CONTEXT_H
#define PROVIDER_OPERATIONS_CONTEXT_H

#include "core/options.h"
#include "operations/message.h"

enum family {
    FAMILY_PKEY,    /* EVP_PKEY_sign_init: a digest, if named, has made the input already */
    FAMILY_MESSAGE, /* EVP_PKEY_sign_message_init: no digest */
    FAMILY_DIGEST,  /* EVP_DigestSignInit: a digest, if named, is ours to apply */
};

/* CLOSED before a successful init, and after a final call or a piece that was lost. */
enum stage { STAGE_CLOSED, STAGE_FRESH, STAGE_STREAMING };

struct context {
    struct key *key; /* held */
    char *properties;
    enum family family;
    enum stage stage;
    EVP_MD *digest;
    struct message message;
    cross_message_source source; /* of the next message, if `read` is set */
    struct options options;
    struct buffer signature; /* for EVP_PKEY_verify_message_final */
};

void *context_new(void *provider, const char *properties);
void *context_duplicate(void *opaque);
void context_free(void *opaque);

/* `half` is the OSSL_KEYMGMT_SELECT_* that the operation needs. `key` is NULL when a context starts
 * again with the key that it has. */
int context_start(struct context *context, enum family family, int half, struct key *key,
                  const char *digest, const OSSL_PARAM params[]);

int context_set_params(void *opaque, const OSSL_PARAM params[]);
/* `context` is NULL when a program asks about the algorithm, as `openssl list` does. */
const OSSL_PARAM *context_settable_params(const struct algorithm *algorithm,
                                          struct context *context);
int context_get_params(void *opaque, OSSL_PARAM params[]);
const OSSL_PARAM *context_gettable_params(void *context, void *provider);

#endif
