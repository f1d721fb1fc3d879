/* Turns a message, whole or in pieces, into the bytes that a scheme signs or verifies.
 *
 * With a caller's digest, the bare hash takes the place of the message. Pieces are hashed as they
 * come, in constant memory, unless the scheme needs the whole message kept. */
#ifndef PROVIDER_OPERATIONS_MESSAGE_H
#define PROVIDER_OPERATIONS_MESSAGE_H

#include "scheme.h"

#include <openssl/evp.h>

/* A zeroed message is ready for message_start and message_clear. At most one pointer to a state is
 * set. */
struct message {
    const struct key *key;
    const OSSL_PARAM *options; /* the signature's */
    EVP_MD_CTX *prehash;
    void *digester_state;
    BUF_MEM *kept;
    struct reader *reader; /* for the scheme to read */
};

struct gathered {
    struct input input; /* points at the message or into this struct */
    uint8_t prehash[EVP_MAX_MD_SIZE];
    uint8_t digest[MAX_DIGEST_BYTES];
};

bool message_whole(const struct key *key, const OSSL_PARAM options[], struct bytes whole,
                   struct gathered *out);

/* `prehash` may be NULL. */
bool message_start(struct message *message, const struct key *key, const OSSL_PARAM options[],
                   const EVP_MD *prehash);
bool message_add(struct message *message, struct bytes piece);
/* No piece may follow. */
bool message_finish(struct message *message, struct gathered *out);
/* In place of the pieces and their end. The input has a reader if the scheme reads for itself. */
bool message_from_source(struct message *message, cross_message_source source, bool signing,
                         struct gathered *out);
/* `copy` must be zeroed. `options` is its own copy of the message's. */
bool message_copy(struct message *copy, const OSSL_PARAM options[], const struct message *message);
void message_clear(struct message *message);

#endif
