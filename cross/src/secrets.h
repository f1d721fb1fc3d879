/* All data counts as secret, and may steer no branch or address, until it is declassified. */
#ifndef CROSS_SECRETS_H
#define CROSS_SECRETS_H

#ifdef CROSS_CHECK_CONSTANT_TIME
#include <valgrind/memcheck.h>
#define ct_declassify(memory, length) ((void)VALGRIND_MAKE_MEM_DEFINED(memory, length))
#else
#define ct_declassify(memory, length) ((void)0)
#endif

/* Wipes the stack below the caller, where returned functions left buffers and spilt registers. */
void cross_wipe_stack(void);

#endif
