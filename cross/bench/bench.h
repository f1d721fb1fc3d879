/* cross-bench takes interleaved samples and prints them; `make bench` does the statistics.
 *
 * A contest is a set of contestants that take turns, one call each per pass, so that the machine's
 * drift hits all alike. Sample i of one contestant is comparable with sample i of another. */
#ifndef CROSS_BENCH_H
#define CROSS_BENCH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "cross.h"

/* The length of what a TLS 1.3 server signs, with a SHA-384 transcript. */
enum { MESSAGE_BYTES = 146 };
extern const uint8_t bench_message[MESSAGE_BYTES];

typedef enum operation { KEYGEN, SIGN, VERIFY, OPERATION_COUNT } operation;
extern const char *const operation_names[OPERATION_COUNT];

typedef struct contestant {
    char name[64];
    bool (*run)(void *context); /* false ends the program */
    void *context;
    const char *backend; /* CROSS_BACKEND during its turn, or NULL to leave it as it is */
    unsigned repeats;    /* calls per sample, for those too short to time alone; 0 means 1 */
    bool warm_up;        /* whether an untimed call first refills the caches that others emptied */
} contestant;

_Noreturn void fail(const char *what, const char *subject);
void *allocate(size_t bytes);
void draw_random(uint8_t *bytes, size_t length);

/* clock.c. `wanted` is "cycles", "cpu-time", "time", or "auto": cycles if they can be counted. */
const char *clock_open(const char *wanted);
uint64_t clock_read(void);
double wall_seconds(void);

/* contest.c. Runs for `seconds`, and at least five passes; prints a JSON line per contestant. */
void run_contest(const char *subject, const char *task, const contestant *contestants, size_t count,
                 double seconds);

/* One key pair and a valid signature, which every implementation of a set works on. */
typedef struct fixture {
    const cross_set *set;
    uint8_t secret_key[CROSS_MAX_SECRET_KEY_BYTES];
    uint8_t public_key[CROSS_MAX_PUBLIC_KEY_BYTES];
    uint8_t signature[CROSS_MAX_SIGNATURE_BYTES];
    uint8_t output[CROSS_MAX_SIGNATURE_BYTES];
} fixture;

/* Contestants for one operation. A context is a single allocation, for the caller to free. */
contestant packed_contestant(fixture *input, operation task, const char *backend);
contestant expanded_contestant(fixture *input, operation task, const cross_key *key);
contestant floor_contestant(fixture *input, operation task);
contestant evp_contestant(fixture *input, operation task);
/* `library` is a path for dlopen, or NULL for the liboqs that is linked in. */
contestant liboqs_contestant(fixture *input, operation task, const char *library);
const char *liboqs_version(void);

/* The three kinds of run. */
void bench_set(const cross_set *set, const char *portable_liboqs, double seconds);
void bench_kernels(double seconds);
void bench_schemes(char *const names[], size_t count, double seconds);

#endif
