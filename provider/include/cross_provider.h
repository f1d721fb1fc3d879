/* What the cross provider adds to OpenSSL's EVP interface. There is nothing to link. */
#ifndef CROSS_PROVIDER_H
#define CROSS_PROVIDER_H

#include <openssl/evp.h>
#include <openssl/params.h>
#include <stdint.h>

/* A signature parameter: an octet string that holds one cross_message_source. */
#define CROSS_PARAM_MESSAGE_SOURCE "message-source"

/* A message that the provider reads for itself, in pieces, as often as its scheme needs.
 *
 * `read` puts up to `room` bytes from `offset` on in `buffer`, sets `*length`, and returns 1. A
 * length of 0 is the end. It returns 0 after an error. Each pass runs in order from offset 0 to the
 * end, on the thread that signs or verifies. If two passes differ, signing fails. */
typedef struct cross_message_source {
    int (*read)(void *argument, uint64_t offset, unsigned char *buffer, size_t room,
                size_t *length);
    void *argument;
} cross_message_source;

/* Gives an initialised context the message of its next signature or verification, whose own message
 * must then be empty. Returns 0 if another provider serves the context: that one would ignore the
 * parameter, and sign the empty message. */
static inline int cross_set_message_source(EVP_PKEY_CTX *context, cross_message_source source)
{
    const OSSL_PARAM params[] = {
        OSSL_PARAM_octet_string(CROSS_PARAM_MESSAGE_SOURCE, &source, sizeof source),
        OSSL_PARAM_END,
    };

    return OSSL_PARAM_locate_const(EVP_PKEY_CTX_settable_params(context),
                                   CROSS_PARAM_MESSAGE_SOURCE) != NULL &&
           EVP_PKEY_CTX_set_params(context, params) > 0;
}

#endif
