/* A pair of a post-quantum and a classical signature: all that composite.c and hybrid.c share.
 * Those two choose the layout of the bytes, and what the halves sign. */
#ifndef PROVIDER_SCHEMES_COMPOSITE_SIGNATURE_H
#define PROVIDER_SCHEMES_COMPOSITE_SIGNATURE_H

#include "schemes/pair.h"

enum { POST_QUANTUM = FIRST, CLASSICAL = SECOND, MAX_CONTEXT_BYTES = 255 };

/* The signature options of a scheme that takes a context string and no more. */
extern const OSSL_PARAM context_string_only[];

/* For pair_open, with a row of composite.def. */
bool pair_open_signatures(struct algorithm *algorithm, struct pairing *pairing);
bool pair_check(struct key *key);

/* The caller's context string, which may be empty. */
bool pair_read_context(const struct algorithm *algorithm, struct input input,
                       struct bytes *context);
bool pair_post_quantum_takes_context(const struct key *key);

/* Both halves sign the input's message. The context goes to the post-quantum half. */
bool pair_sign(struct key *key, struct input input, struct bytes context, uint8_t *signature,
               size_t *length);
bool pair_verify(struct key *key, struct input input, struct bytes context, struct bytes signature);

/* mldsa.c: OpenSSL's, or ours under `accelerate`. The secret key is the 32-byte seed, or else FIPS
 * 204's expanded key. */
bool mldsa_open(struct algorithm *part, bool secret_is_seed);

#endif
