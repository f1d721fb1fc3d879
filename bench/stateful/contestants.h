/* liboqs and each back end of libstateful, as contestants on one parameter set. */
#ifndef BENCH_STATEFUL_CONTESTANTS_H
#define BENCH_STATEFUL_CONTESTANTS_H

#include "bench.h"
#include "stateful.h"

/* The set of a name in any of the three schemes. liboqs's names are among them. */
stateful_params stateful_set_named(const char *name);

/* It holds the keys. Those that KEYGEN made go on to sign, so enter the tasks in their order. */
typedef struct stateful_subject stateful_subject;

stateful_subject *stateful_subject_new(const char *name);
void stateful_subject_free(stateful_subject *subject);
/* Enters "liboqs", unless it cannot sign with this set, and each back end under its name. */
void enter_stateful(field *entries, stateful_subject *subject, operation task);

#endif
