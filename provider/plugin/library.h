/* A shared library with NIST's API for signatures or KEMs. It signs by wrapping the message, and
 * keeps its sizes in a header, so crosstls-examine finds out what the provider must know. */
#ifndef PLUGIN_LIBRARY_H
#define PLUGIN_LIBRARY_H

#include <stdbool.h>
#include <stddef.h>

/* A key or signature must fit in a Certificate message. Secrets never travel. */
enum { MAX_PUBLIC_BYTES = 16 << 20, MAX_SECRET_BYTES = 64 << 20, MAX_SHARED_BYTES = 1 << 16 };

struct library {
    bool is_kem; /* One with both APIs is taken for a signature. */
    int (*keypair)(unsigned char *public_key, unsigned char *secret_key);
    int (*sign)(unsigned char *wrapped, unsigned long long *wrapped_size,
                const unsigned char *message, unsigned long long size,
                const unsigned char *secret_key);
    int (*open)(unsigned char *message, unsigned long long *size, const unsigned char *wrapped,
                unsigned long long wrapped_size, const unsigned char *public_key);
    int (*encapsulate)(unsigned char *ciphertext, unsigned char *shared,
                       const unsigned char *public_key);
    int (*decapsulate)(unsigned char *shared, const unsigned char *ciphertext,
                       const unsigned char *secret_key);
    /* The message sits this many bytes from the start of a signed message, or from its end. */
    size_t margin;
    bool margin_follows;
};

enum { LIBRARY_FAULT_BYTES = 1024 };

int randombytes(unsigned char *bytes, unsigned long long size);

bool library_load(struct library *library, const char *path, char fault[LIBRARY_FAULT_BYTES]);
const char *library_keypair_name(const struct library *library);

/* One call of the API. Each function takes those of the fields that it has a use for. */
struct call {
    const struct library *library;
    enum { KEYPAIR, SIGN, OPEN, ENCAPSULATE, DECAPSULATE } function;
    unsigned char *out;        /* a public key, a signed or an opened message, or a ciphertext */
    unsigned char *secret_out; /* a secret key, or a shared secret */
    const unsigned char *in, *key;
    unsigned long long out_size, in_size; /* of messages */
    int status;
};

/* Makes it on a large stack, as the next two do. */
bool library_call(struct call *call);

/* Signs, and cuts the message out again. `size` gives the room in `signature`, and gets its use. */
bool library_sign(const struct library *library, unsigned char *signature, size_t *size,
                  const unsigned char *message, size_t message_size,
                  const unsigned char *secret_key);

bool library_verify(const struct library *library, const unsigned char *signature, size_t size,
                    const unsigned char *message, size_t message_size,
                    const unsigned char *public_key);

#endif
