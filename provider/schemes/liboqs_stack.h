/* liboqs keeps its temporaries on the stack, and a peer chooses which of its schemes verifies. */
#ifndef PROVIDER_SCHEMES_LIBOQS_STACK_H
#define PROVIDER_SCHEMES_LIBOQS_STACK_H

#include "core/algorithm.h"

/* Calls `work` directly if this thread has room for any liboqs scheme, and otherwise on a thread
 * that has. `work` must raise no error, since each thread has its own queue. */
bool run_on_large_stack(const struct algorithm *algorithm, void *(*work)(void *), void *argument);

#endif
