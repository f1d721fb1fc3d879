/* The commands of main.c. Each file says what it checks. */
#ifndef CONFORMANCE_CHECKS_H
#define CONFORMANCE_CHECKS_H

#include "example.h"

typedef void command(const char *setting, const char *set);
command describe, check_contract, check_tampering, check_memory, check_threads, check_constant_time,
    run_fuzzer, run_workload, answer_requests, check_choice;

/* The parts of check_contract. */
void check_catalogue(void);
void check_keys(example *it);
void check_signatures(example *it);
void check_kem(example *it);
void check_failing_engine(const example *it);

/* An output is spoilt first, so that it is seen to be zeroed. */
#define ZEROED(output, length, call, why)                                                          \
    do {                                                                                           \
        memset(output, 0xff, length);                                                              \
        REFUSED(call, why);                                                                        \
        CHECK(is_zeros(output, length));                                                           \
    } while (0)

#endif
