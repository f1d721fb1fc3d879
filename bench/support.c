#include <openssl/err.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>

#include "bench.h"

const uint8_t bench_message[MESSAGE_BYTES] = {0};
const char *const operation_names[OPERATION_COUNT] = {"keygen", "sign", "verify"};

void fail(const char *what, const char *subject)
{
    (void)fprintf(stderr, "cross-bench: %s: %s\n", what, subject);
    ERR_print_errors_fp(stderr);
    exit(EXIT_FAILURE);
}

void *allocate(size_t bytes)
{
    void *memory = calloc(1, bytes);
    if (memory == NULL)
        fail("cannot allocate", "out of memory");
    return memory;
}

void draw_random(uint8_t *bytes, size_t length)
{
    if (getentropy(bytes, length) != 0)
        fail("cannot draw random bytes", "getentropy failed");
}

void select_backend(const char *name)
{
    if (setenv("CROSS_BACKEND", name, 1) != 0)
        fail("cannot select the back end", name);
}
