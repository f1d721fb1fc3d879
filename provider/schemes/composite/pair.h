/* A post-quantum key and a classical one that act as one: all that composite.c and hybrid.c share.
 * Those two choose the layout of the bytes, and what the halves sign. */
#ifndef PROVIDER_SCHEMES_COMPOSITE_PAIR_H
#define PROVIDER_SCHEMES_COMPOSITE_PAIR_H

#include "scheme.h"
#include "schemes/classical/classical.h"

enum layout {
    LAYOUT_DRAFT, /* post-quantum, classical */
    LAYOUT_OQS,   /* the classical half's length, classical, post-quantum */
};

enum { OQS_LENGTH_BYTES = 4, MAX_CONTEXT_BYTES = 255, WORD_BYTES = 40 };

/* An algorithm's `detail`. The words are those of its row in composite.def, and may be empty. */
struct pairing {
    enum layout layout;
    const struct algorithm *post_quantum; /* another row, or `mldsa` */
    struct algorithm mldsa;
    struct classical classical;
    struct {
        char post_quantum[WORD_BYTES], classical[WORD_BYTES], digest[WORD_BYTES],
            prehash[WORD_BYTES], label[WORD_BYTES];
    } words;
};

/* A key's `state`. */
struct pair {
    struct key *post_quantum;
    EVP_PKEY *classical;
};

/* A key or a signature, taken apart. */
struct parts {
    struct bytes post_quantum;
    struct bytes classical;
};

static inline const struct pairing *pairing_of(const struct key *key)
{
    return key->algorithm->detail;
}

bool pair_open(struct algorithm *algorithm, enum layout layout);
void pair_close(struct algorithm *algorithm);

/* `what` names `whole` in an error. Only oqs-provider's layout lets the post-quantum part vary. */
bool pair_split(const struct algorithm *algorithm, const char *what, struct bytes whole,
                struct lengths post_quantum, struct parts *parts);
size_t pair_joined_length(const struct pairing *pairing, struct parts parts);
void pair_join(const struct pairing *pairing, struct parts parts, uint8_t *out);
/* Returns the result of a call to the post-quantum half, whose error it repeats in the pair's name.
 */
bool pair_relay(const struct key *key, bool succeeded);

/* key.c */

bool pair_generate(struct key *key, const OSSL_PARAM options[]);
bool pair_prepare(struct key *key);
/* Prepares a key that has a secret half. Some schemes cannot derive `post_quantum_public`. */
bool pair_prepare_secret(struct key *key, struct bytes post_quantum_public);
bool pair_check(struct key *key);
void pair_free_state(struct key *key);

/* signature.c */

/* The caller's context string, which may be empty. */
bool pair_read_context(const struct algorithm *algorithm, struct input input,
                       struct bytes *context);
bool pair_post_quantum_takes_context(const struct pairing *pairing);

/* Both halves sign `message`. The context goes to the post-quantum half. */
bool pair_sign(struct key *key, struct bytes message, struct bytes context, uint8_t *signature,
               size_t *length);
/* Gives the classical half of the signature, which the caller must still verify. */
bool pair_verify_post_quantum(struct key *key, struct bytes message, struct bytes context,
                              struct bytes signature, struct bytes *classical);
bool pair_verify_classical(const struct key *key, struct bytes message, struct bytes classical);

#endif
