/* Turns a message, whole or in pieces, into the input that an engine signs or verifies.
 *
 * With a caller's digest, the bare hash takes the place of the message. Pieces are hashed as they
 * come, in constant memory, except that liboqs needs the whole message kept. */
#ifndef PROVIDER_MESSAGE_H
#define PROVIDER_MESSAGE_H

#include "key.h"

#include <openssl/evp.h>

/* A zeroed message is ready for message_start and message_clear. */
struct message {
    const struct algorithm *algorithm;
    EVP_MD_CTX *prehash;
    BUF_MEM *kept;
    cross_message hash;
};

struct engine_input {
    struct bytes bytes; /* points at the message or into this struct */
    uint8_t prehash[EVP_MAX_MD_SIZE];
    uint8_t digest[CROSS_MAX_DIGEST_BYTES];
};

void message_whole(const struct algorithm *algorithm, struct bytes whole, struct engine_input *out);

/* `prehash` may be NULL. */
bool message_start(struct message *message, const struct algorithm *algorithm,
                   const EVP_MD *prehash);
bool message_add(struct message *message, struct bytes piece);
/* No piece may follow. */
bool message_finish(struct message *message, struct engine_input *out);
/* `copy` must be zeroed. */
bool message_copy(struct message *copy, const struct message *message);
void message_clear(struct message *message);

#endif
