/* Every call into liboqs goes through here. Left alone, liboqs draws from the system whatever
 * OpenSSL is set to use, needs more stack than some threads have, and leaves secrets behind. */
#ifndef PROVIDER_SCHEMES_LIBOQS_CALL_H
#define PROVIDER_SCHEMES_LIBOQS_CALL_H

#include "core/algorithm.h"

/* No call of liboqs 0.13 draws over 160 bytes. Any beyond these come from the system. */
enum { LIBOQS_RANDOM_BYTES = 256 };

struct liboqs_call {
    /* It may run on another thread, so it must raise no error: each thread has its own queue. */
    bool (*work)(void *argument);
    void *argument;
    uint8_t random[LIBOQS_RANDOM_BYTES]; /* what liboqs will draw; wiped by the call */
    size_t stack_bytes;                  /* how deep to wipe; 0 if the work handles no secret */
    bool measures_stack;                 /* sets stack_bytes to suit this work, and wipes none */
    bool succeeded;                      /* the result of `work` */
};

/* False, with an error, if the work could not be started. */
bool liboqs_call(const struct algorithm *algorithm, struct liboqs_call *call);

#endif
