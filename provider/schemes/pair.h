/* Two keys that act as one: a composite or hybrid signature, or a hybrid group. Each part is an
 * algorithm with a `struct scheme`, like any row. A family opens the parts, and says what they sign
 * or exchange. */
#ifndef PROVIDER_SCHEMES_PAIR_H
#define PROVIDER_SCHEMES_PAIR_H

#include "scheme.h"

enum layout {
    LAYOUT_PLAIN, /* first, second */
    LAYOUT_OQS,   /* the second's length, second, first */
};

enum { FIRST, SECOND, PARTS };
enum { WORD_BYTES = 40 };

/* An algorithm's `detail`. The words are those of its row, and may be empty. */
struct pairing {
    enum layout layout;
    const struct algorithm *of[PARTS]; /* another row, or else one of `own` */
    struct algorithm own[PARTS];       /* with the row's name, so that errors have it */
    struct {
        char variants[PARTS][WORD_BYTES];
        char digest[WORD_BYTES], prehash[WORD_BYTES], label[WORD_BYTES]; /* of a signature */
    } words;
};

/* A key or a signature, taken apart. */
struct parts {
    struct bytes of[PARTS];
};

static inline const struct pairing *pairing_of(const struct key *key)
{
    return key->algorithm->detail;
}

static inline struct key *pair_part(const struct key *key, size_t part)
{
    return part == FIRST ? key->state : key->more_state;
}

/* `open_parts` reads the row's words, and opens each part that is not another row. */
bool pair_open(struct algorithm *algorithm, enum layout layout,
               bool (*open_parts)(struct algorithm *algorithm, struct pairing *pairing));
void pair_close(struct algorithm *algorithm);

bool pair_generate(struct key *key, const OSSL_PARAM options[]);
bool pair_prepare(struct key *key);
/* The same, with the public halves given apart. Some schemes cannot derive theirs. */
bool pair_prepare_with(struct key *key, struct parts public_key);
void pair_free_state(struct key *key);

/* `what` names `whole` in an error. Only oqs-provider's layout lets the first part vary. */
bool pair_split(const struct algorithm *algorithm, const char *what, struct bytes whole,
                struct lengths first, struct parts *parts);
size_t pair_joined_length(const struct pairing *pairing, struct parts parts);
void pair_join(const struct pairing *pairing, struct parts parts, uint8_t *out);
/* Returns the result of a call to a part. An error in another name is repeated in the pair's. */
bool pair_relay(const struct key *key, size_t part, bool succeeded);

/* OpenSSL's ML-DSA and ML-KEM as parts, or ours under `accelerate`. They have no rows of their own.
 * ML-DSA's secret key is the 32-byte seed, or else FIPS 204's expanded key. */
bool mldsa_open(struct algorithm *part, bool secret_is_seed);
extern const struct scheme mlkem_scheme;
/* The signature options of a scheme that takes a context string and no more. */
extern const OSSL_PARAM context_string_only[];

extern const struct scheme group_hybrid_scheme;

#endif
