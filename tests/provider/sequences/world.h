/* One side of the comparison: a library context, and the objects that a sequence has made in it.
 * Both sides take the same random choices, so they make the same calls while their results agree.
 */
#ifndef TESTS_PROVIDER_WORLD_H
#define TESTS_PROVIDER_WORLD_H

#include <openssl/evp.h>
#include <openssl/params.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define ONE_OF(world, array) ((array)[below(world, COUNT(array))])

enum { KEYS = 3, OPERATIONS = 2, MAX_PARAMS = 4, LINE_BYTES = 2048, MAX_REASONS = 32 };
enum { KEY_ROOM = 5000, SIGNATURE_ROOM = 50000 };

struct blob {
    const uint8_t *data;
    size_t length;
};

/* A parameter set, with two key pairs that OpenSSL has made. */
struct set {
    char name[24];
    bool is_standard; /* one of those that `accelerate` has */
    bool signs;
    size_t n; /* a signature's random bytes */
    size_t seed_bytes, secret_bytes, public_bytes;
    uint8_t seed[2][KEY_ROOM], secret[2][KEY_ROOM], public[2][KEY_ROOM];
};

/* A signing or verifying context of one family or the other, and what it was last told. */
struct operation {
    EVP_PKEY_CTX *pkey;
    EVP_MD_CTX *md;
    bool ready;
    bool verifies;
    bool had_refusal;
    bool has_context_string;
    bool unencoded;
};

struct world {
    OSSL_LIB_CTX *library;
    const char *provider; /* that must serve every key */
    uint64_t random;
    const struct set *set;
    const struct set *other_set;
    EVP_PKEY *keys[KEYS];
    struct operation operations[OPERATIONS];
    uint8_t signature[SIGNATURE_ROOM]; /* the last one made, of `message` */
    size_t signature_length;
    struct blob message;

    /* Of the step under way. */
    char line[LINE_BYTES];    /* its calls and results, which are what is compared */
    const char *difference;   /* the row of the manual's table that it falls under, if any */
    int reasons[MAX_REASONS]; /* of the errors that providers raised */
    size_t reason_count;
    bool has_decoded; /* OpenSSL reads the files of a standard set, and then keeps the key */
    EVP_PKEY **key_at_stake;
    struct operation *operation_at_stake;
};

struct step {
    void (*run)(struct world *world);
    unsigned weight;
};

struct params {
    OSSL_PARAM list[MAX_PARAMS + 1];
    int numbers[MAX_PARAMS];
    size_t count;
};

/* Each list ends with an empty step. */
extern const struct step key_steps[], file_steps[], signing_steps[], exchange_steps[];

size_t below(struct world *world, size_t bound);
bool one_in(struct world *world, size_t odds);
/* Now and then, a wrong length in its place. */
size_t nearly(struct world *world, size_t length);
/* Up to KEY_ROOM bytes, which outlive the sequence. */
struct blob some_bytes(struct world *world, size_t length);
/* NULL if that place is empty. */
EVP_PKEY *some_key(struct world *world);
int some_selection(struct world *world);

__attribute__((format(printf, 2, 3))) void note(struct world *world, const char *format, ...);
/* Notes what a call returned, and returns whether that was success. */
bool note_status(struct world *world, const char *call, int status);
void note_bytes(struct world *world, const char *label, const void *data, size_t length);
void note_half(struct world *world, const EVP_PKEY *key, const char *name);
/* Notes the halves of a new key, which may be NULL, and gives it a place. */
void keep_key(struct world *world, EVP_PKEY *key);

void add_octets(struct world *world, struct params *params, const char *name, struct blob value);
void add_number(struct world *world, struct params *params, const char *name, int value);
void add_text(struct world *world, struct params *params, const char *name, const char *value);

/* For a step whose signing has failed. */
void blame_wrong_root(struct world *world, EVP_PKEY *key);
void end_operation(struct operation *operation);

#endif
