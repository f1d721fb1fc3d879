/* Runs a library on a stack of its own. Reference code keeps whole matrices in its frames, often
 * more than a thread's 8 MiB, and nginx and openssl choose their own threads' stacks. */
#ifndef PLUGIN_STACK_H
#define PLUGIN_STACK_H

#include <stdbool.h>

enum { STACK_MIB = 1024 };

/* Returns false, and says why on standard error, if there is no room for the stack. */
bool call_on_large_stack(void (*function)(void *), void *argument);

/* Whether a fault at `address` means that this thread's call has outgrown its stack. */
bool is_overflow(const void *address);

#endif
