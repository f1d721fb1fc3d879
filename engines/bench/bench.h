/* cross-bench takes interleaved samples and prints them; `crosstls bench` does the statistics.
 *
 * A contest is a set of contestants that take one turn each per pass, so that the machine's drift
 * hits all alike. Sample i of one contestant is comparable with sample i of another. liboqs, EVP
 * and the peers stand behind the engines' descriptor, so job.c drives all of them the same way. */
#ifndef BENCH_H
#define BENCH_H

#include <openssl/types.h>

#include "engine/descriptor.h"

/* The length of what a TLS 1.3 server signs, with a SHA-384 transcript. */
enum { MESSAGE_BYTES = 146 };
extern const uint8_t bench_message[MESSAGE_BYTES];

/* EXCHANGE is a client's part of one: it makes a key, and decapsulates. */
typedef enum operation { KEYGEN, SIGN, VERIFY, ENCAPSULATE, DECAPSULATE, EXCHANGE } operation;
extern const char *const operation_names[];

/* main.c */
extern struct options {
    double seconds;              /* for each contest */
    const char *clock;           /* as clock_open names it */
    const char *portable_liboqs; /* a second liboqs.so, or NULL */
    const char *best_liboqs;     /* a third */
    const char *against;         /* another build's cross.so, or NULL */
    const char *threads;         /* the provider's setting of that name, or NULL */
    const char *peers;           /* the folder that scripts/peers.sh prints, or NULL */
} given;

/* Contests with short passes, such as key generation's, get this much of `seconds`. */
static const double SHORT_SHARE = 0.25;

/* Each program defines these, and ends them with one that has no name. `words` ends with NULL. */
extern const struct mode {
    const char *name;
    void (*run)(char *const words[]);
} modes[];

_Noreturn void fail(const char *what, const char *subject);
void *allocate(size_t bytes);
engine_set set_named(const char *name);
/* Prints the line that comes before any samples. */
void describe(const engine_set *set);

/* clock.c. `wanted` is "cycles", "cpu-time", "time", or "auto": cycles if they can be counted. */
const char *clock_open(const char *wanted);
uint64_t clock_read(void);
uint64_t wall_nanoseconds(void);

/* contest.c */
typedef struct contestant {
    bool (*run)(void *context); /* false ends the program */
    void *context;
    bool (*before)(void *context);  /* optional: untimed, at the start of each turn */
    bool (*after)(void *context);   /* optional: likewise, at its end */
    void (*release)(void *context); /* optional: after the contest */
    unsigned repeats;               /* calls in a sample; 0 chooses by their length */
    unsigned messages; /* that one call handles; a sample is the cost of one. 0 means 1 */
    bool stateful;     /* its cost varies with the index, so even long calls are repeated */
} contestant;

enum { REPEATS = 8, BATCH = 16 };

/* Enters it in the next contest, under the two parts of its name. */
void enter(contestant who, const char *name, const char *suffix);
/* Runs for `seconds`, and at least six passes; prints a JSON line for each contestant. */
void compete(const char *subject, const char *task, double seconds, uint64_t (*now)(void));
void print_samples(const char *subject, const char *task, const char *who, const double *samples,
                   size_t count);
/* threaded.c. Likewise by the wall clock, beside a control that keeps the other cores busy. */
void compete_threaded(const char *subject, operation task);

/* job.c. One key of a set, with signatures or ciphertexts, which all its implementations share. */
typedef struct material {
    engine_set set;
    uint64_t indexes; /* that a stateful key has */
    engine_key *key;
    uint8_t seed[ENGINE_MAX_RANDOM_BYTES];
    uint8_t *secret_key;
    uint8_t *results[REPEATS]; /* a signature, or a ciphertext and then its secret */
} material;

/* One implementation of a set, with its options. */
typedef struct entrant {
    const material *on;
    engine_set set;
    engine_options options;
} entrant;

typedef enum key_use { FROM_BYTES, LOADED } key_use;

const material *new_material(engine_set set, uint64_t indexes);
entrant ours(const material *on, const char *backend);
/* Another library's, which draws its own random bytes. It does not run if `parameters` is NULL. */
entrant rival(const material *on, const engine_operations *operations, const void *parameters);
extern engine_choice rival_choice;
/* A key that is generated is never loaded, and one that signs with a state always is. */
contestant job(entrant who, operation task, key_use use);
/* The engine's own object for a job's loaded key. */
void *native_key(contestant loaded);
/* As an entrant's `random`: all who make the same calls get the same bytes, at no cost. */
bool counted_coins(void *context, uint8_t *bytes, size_t length);

/* floor.c. Enters that job's hashing alone, if it has any, and prints the number of its blocks. */
void enter_floor(entrant who, operation task, key_use use, const char *title, const char *suffix);

/* liboqs.c. `library` is a path for dlopen, or NULL for the liboqs that is linked in. */
entrant liboqs(const material *on, const char *library);

/* evp.c */
typedef struct evp_key {
    OSSL_LIB_CTX *library;
    const char *properties; /* Each use needs them too, or OpenSSL may move the key elsewhere. */
    EVP_PKEY *key;
} evp_key;

/* `bytes` is a signature of bench_message, or a ciphertext. `secret` takes up to `room` bytes. */
bool evp_use(const evp_key *it, operation task, uint8_t *bytes, size_t *length, uint8_t *secret,
             size_t room);
entrant openssl(const material *on);
/* A copy of our provider of its own. A NULL `module` is the one in OPENSSL_MODULES. */
entrant provider(const material *on, const char *module, const char *backend, const char *threads);

/* schemes.c, and own/, which has what only one engine has. */
void race_schemes(char *const names[]);
void race_kernels(char *const names[]);
void enter_cross_paths(entrant who, operation task, const char *suffix);
void enter_slhdsa_paths(entrant who, operation task, const char *suffix);
const material *sphincs_twin(const material *on);
uint64_t stateful_indexes(const engine_set *set);
void time_each_index(const material *on);

#endif
