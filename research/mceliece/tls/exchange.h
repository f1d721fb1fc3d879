/* A signed McEliece exchange that keys TLS 1.3. Nobody has reviewed this protocol.
 *
 *   client   the label, the set's name and the server's name, each with a final 0; 32 fresh bytes
 *   server   32 fresh bytes; a fresh public key, by rows; its signature of the hash so far
 *   client   the ciphertext, only if the signature holds
 *
 * The hash is 64 bytes of SHAKE256 of every byte in that order. The PSK and its identity are
 * HKDF-SHA256 of the shared secret, with the last hash as salt and their labels as info. */
#ifndef MCELIECE_EXCHANGE_H
#define MCELIECE_EXCHANGE_H

#include "hash/sponge.h"
#include "mceliece.h"

#define EXCHANGE_LABEL "crosstls mceliece 1"
#define EXCHANGE_SET "mceliece348864f"
#define EXCHANGE_SIGNER "SLH-DSA-SHAKE-128f"
#define EXCHANGE_CONTEXT EXCHANGE_LABEL " key"
#define EXCHANGE_PSK_LABEL EXCHANGE_LABEL " psk"
#define EXCHANGE_IDENTITY_LABEL EXCHANGE_LABEL " identity"
/* What the demonstration then sends inside TLS. */
#define EXCHANGE_REQUEST "ping"
#define EXCHANGE_REPLY "pong"

enum { SIGNER_PUBLIC_BYTES = 32, SIGNER_SECRET_BYTES = 64, SIGNATURE_BYTES = 17088 };
enum { HASH_BYTES = 64, PSK_BYTES = 32, NAME_BYTES = 256 };

typedef struct exchange {
    cthash_sponge transcript;
    const char *error; /* the first; nothing is sent or received after it */
    /* Zeros after an error. The caller wipes them. */
    uint8_t shared_secret[MCELIECE_SHARED_BYTES], hash[HASH_BYTES];
} exchange;

/* Each returns false after setting `error`. */
bool exchange_as_client(exchange *it, const char *server_name, const uint8_t *trusted_key);
bool exchange_as_server(exchange *it, const char *server_name, const uint8_t *signing_key);
/* These hash what passes. `context` is the exchange. */
bool exchange_send(void *context, const uint8_t *bytes, size_t length);
bool exchange_receive(void *context, uint8_t *bytes, size_t length);

/* Each platform defines the rest. The first two move some bytes, or 0 if the link has ended or
 * stalled. The last two pass the signature through the exchange. */
size_t platform_send(const uint8_t *bytes, size_t length);
size_t platform_receive(uint8_t *bytes, size_t length);
bool platform_random(void *unused, uint8_t *bytes, size_t length);
bool platform_sign(exchange *it, const uint8_t *signing_key, const uint8_t hash[HASH_BYTES]);
bool platform_verify(exchange *it, const uint8_t *trusted_key, const uint8_t hash[HASH_BYTES]);

#endif
