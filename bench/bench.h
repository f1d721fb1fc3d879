/* cross-bench takes interleaved samples and prints them; `crosstls bench` does the statistics.
 *
 * A contest is a set of contestants that take turns, one call each per pass, so that the machine's
 * drift hits all alike. Sample i of one contestant is comparable with sample i of another. */
#ifndef BENCH_H
#define BENCH_H

#include <openssl/types.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The length of what a TLS 1.3 server signs, with a SHA-384 transcript. */
enum { MESSAGE_BYTES = 146 };
extern const uint8_t bench_message[MESSAGE_BYTES];

typedef enum operation { KEYGEN, SIGN, VERIFY, OPERATION_COUNT } operation;
extern const char *const operation_names[OPERATION_COUNT];

typedef struct options {
    double seconds;              /* for each contest */
    const char *portable_liboqs; /* a second liboqs.so, or NULL */
    const char *against;         /* another build's cross.so, or NULL */
    const char *threads;         /* the provider's setting of that name, or NULL */
} options;

/* Contests with short passes, such as key generation's, get this much of `seconds`. */
static const double SHORT_SHARE = 0.25;

typedef struct contestant {
    char name[64];
    bool (*run)(void *context); /* false ends the program */
    void *context;
    bool (*before)(void *context);  /* untimed, at the start of each turn; may be NULL */
    bool (*after)(void *context);   /* likewise, at its end */
    void (*release)(void *context); /* frees what the context points to; may be NULL */
    const char *backend;            /* CROSS_BACKEND during its turn, or NULL to leave it */
    unsigned repeats;  /* calls per sample, for those too short to time alone; 0 means 1 */
    unsigned messages; /* that one call handles; a sample is the cost of one. 0 means 1 */
    bool threaded;     /* whether to read the wall clock, since the others see one thread only */
} contestant;

_Noreturn void fail(const char *what, const char *subject);
void *allocate(size_t bytes);
void draw_random(uint8_t *bytes, size_t length);
/* For this program's own engine, and for a provider that loads or makes a key from now on. */
void select_backend(const char *name);

/* clock.c. `wanted` is "cycles", "cpu-time", "time", or "auto": cycles if they can be counted. */
const char *clock_open(const char *wanted);
uint64_t clock_read(void);
uint64_t wall_nanoseconds(void);
double wall_seconds(void);

/* contest.c. Runs for `seconds`, and at least five passes; prints a JSON line per contestant. */
void run_contest(const char *subject, const char *task, const contestant *contestants, size_t count,
                 double seconds);
void print_samples(const char *subject, const char *task, const char *who, const double *samples,
                   size_t count);

/* field.c. It frees each contestant's context after the contest, and is then empty again. */
enum { MAX_CONTESTANTS = 72 };
typedef struct field {
    contestant all[MAX_CONTESTANTS];
    size_t count;
} field;

/* Names the contestant PATH, or PATH@BACKEND unless `backend` is NULL. */
contestant *enter(field *entries, contestant who, const char *path, const char *backend);
void compete(field *entries, const char *subject, const char *task, double seconds);
/* threaded.c. Likewise, by the wall clock, beside a control that keeps `threads` cores busy. */
void compete_threaded(field *entries, const char *subject, operation task, const char *threads,
                      double seconds);

/* evp.c. These sign and verify bench_message. `library` and `properties` may be NULL. */
bool evp_sign(OSSL_LIB_CTX *library, const char *properties, EVP_PKEY *key, uint8_t *signature,
              size_t *length);
bool evp_verify(OSSL_LIB_CTX *library, const char *properties, EVP_PKEY *key,
                const uint8_t *signature, size_t length);
/* A library with a copy of our provider that shares nothing with any other copy. A NULL `module` is
 * the one in OPENSSL_MODULES, and NULL `threads` leaves that setting out. */
OSSL_LIB_CTX *evp_load(const char *module, const char *backend, const char *threads);

/* The kinds of run. */
void bench_schemes(char *const names[], size_t count, const options *given);
void bench_sets(char *const names[], size_t count, const options *given);
void bench_slhdsa(char *const names[], size_t count, const options *given);
void bench_kernels(char *const names[], size_t count, const options *given);
void bench_stateful(char *const names[], size_t count, const options *given);
void bench_k2sn(char *const names[], size_t count, const options *given);
const char *k2sn_backend_at(size_t index);

#endif
