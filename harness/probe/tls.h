/* What client and server share: their TLS settings, and the names of what they agree on. */
#ifndef PROBE_TLS_H
#define PROBE_TLS_H

#include <openssl/ssl.h>

#include "probe.h"

enum { KEY_NAME_SIZE = 64 };

/* Returns a TLS 1.3 context that verifies its peer if the options name a trust file, or dies. */
SSL_CTX *new_context(const SSL_METHOD *method, const struct options *options);

/* Returns a server's context, which issues tickets if the options ask for resumption, or dies. */
SSL_CTX *new_server_context(const struct options *options);

/* The name of an RFC 8879 code point; 0 is "none". */
const char *compression_name(int algorithm);

/* The harness's name of a key's algorithm. Those of RSA and ECDSA include the size. */
void name_key(const EVP_PKEY *key, char name[KEY_NAME_SIZE]);

#endif
