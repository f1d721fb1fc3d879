/* All that an operation knows of an algorithm.
 *
 * An engine's set needs only a row of algorithms.def: see schemes/native.h. For anything else,
 * define one `const struct scheme` in a new file of schemes/, and give it rows. Before a function
 * here is called, every length has been checked, and the key has the half in use. Every function
 * but `open` raises an error when it fails. */
#ifndef PROVIDER_SCHEME_H
#define PROVIDER_SCHEME_H

#include "core/error.h"
#include "core/input.h"
#include "core/key.h"

enum { MAX_DIGEST_BYTES = 64 };

/* For a scheme that starts by hashing the message, which then need not be kept in memory. */
struct digester {
    /* NULL: out of memory, as for `copy`. */
    void *(*start)(const struct key *key, const OSSL_PARAM options[]);
    void *(*copy)(const void *state);
    bool (*add)(void *state, struct bytes piece);
    bool (*finish)(void *state, uint8_t *digest); /* writes the algorithm's digest_bytes */
    void (*end)(void *state);
    /* Optional, for a scheme that takes whole messages too, and then gets them as they are: whether
     * pieces can be hashed under these options. If not, they are kept. */
    bool (*suits)(const OSSL_PARAM options[]);
};

/* How a scheme without a digester takes its input. Verifying makes one pass at most. */
enum reading {
    READS_WHOLE, /* as `message`, so a long one must fit in memory */
    READS_ONCE,  /* through input_piece */
    READS_AGAIN, /* the same, and signing makes several passes */
};

struct scheme {
    /* Sets the algorithm's sizes and its `detail`. False if this build lacks the algorithm. */
    bool (*open)(struct algorithm *algorithm);
    void (*close)(struct algorithm *algorithm); /* optional */
    /* Optional: judges the value of one of the scheme's options, as soon as it is set. */
    bool (*accepts)(const struct algorithm *algorithm, const OSSL_PARAM *option);

    /* OpenSSL has the algorithm too, and calls that it answers otherwise get its answer. */
    bool stands_in;

    /* Keys */

    const OSSL_PARAM *keygen_options; /* optional: at most MAX_OPTIONS */
    /* Fills an empty key. `options` has those of `keygen_options` that the caller set. */
    bool (*generate)(struct key *key, const OSSL_PARAM options[]);
    /* Optional: stands before key_fill when a program gives the halves as parameters. */
    bool (*import)(struct key *key, struct bytes secret_key, struct bytes public_key);
    /* Checks the halves that a loaded, imported or copied key was given, and completes it. */
    bool (*prepare)(struct key *key);
    /* Tests a key that has both halves. Unless signing changes a key, key_check_by_signing does. */
    bool (*check)(struct key *key);
    void (*free_state)(struct key *key); /* called if the key's `state` is set */
    /* Optional: answers the scheme's own parameters of a key, and leaves the others alone. */
    bool (*get_params)(const struct key *key, OSSL_PARAM params[]);
    /* Optional: more lines for the end of the key's text form. It need raise no error. */
    bool (*describe)(const struct key *key, BIO *out);

    /* Optional: the content of PKCS#8's privateKey, which is otherwise the bare secret key.
     * Encoding allocates with OPENSSL_malloc, and decoding ends in key_fill. */
    bool (*encode_private)(const struct key *key, struct buffer *out);
    bool (*decode_private)(struct key *key, struct bytes content);

    /* Signatures, if `sign` is set */

    const struct digester *digester; /* optional */
    enum reading reading;
    const OSSL_PARAM *signature_options; /* optional, such as a context string */
    /* Otherwise a caller may name a digest, whose bare hash then takes the message's place. */
    bool refuses_digest;
    /* TLS offers the rows only if `tls_algorithms` names them. */
    bool tls_on_request;
    /* Optional: why a row has no code point, if not for the size of its signature. */
    const char *why_no_handshake;
    /* Threads may share the key, so a scheme that changes its state guards it. */
    bool (*sign)(struct key *key, struct input input, uint8_t *signature, size_t *length);
    bool (*verify)(struct key *key, struct input input, struct bytes signature);

    /* Key exchange, if `encapsulate` is set */

    bool (*encapsulate)(const struct key *key, uint8_t *ciphertext, uint8_t *shared_secret);
    /* Optional: with the algorithm's `randomness_bytes` given, as "ikme". */
    bool (*encapsulate_with)(const struct key *key, uint8_t *ciphertext, uint8_t *shared_secret,
                             const uint8_t *randomness);
    bool (*decapsulate)(const struct key *key, const uint8_t *ciphertext, uint8_t *shared_secret);

    /* Diffie-Hellman, if `derive` is set. `peer` is a public key. */

    bool (*derive)(const struct key *key, const uint8_t *peer, uint8_t *shared_secret);
};

/* Refuses settings that this build or CPU cannot serve. */
bool engines_open(struct provider *provider);
/* Names the code in use, for `openssl list -providers -verbose` and the harness. */
void engines_describe(struct provider *provider);

#endif
