/* What the provider lends to its own engines, in the form that their keys' options take. */
#ifndef PROVIDER_SCHEMES_ENGINES_H
#define PROVIDER_SCHEMES_ENGINES_H

#include <stddef.h>

/* OpenSSL's secure heap, if the program has set one up. */
void *engine_allocate_secret(void *context, size_t length);
void engine_free_secret(void *context, void *memory, size_t length);
/* The process's pool of threads. */
void engine_parallel_for(void *context, size_t count, void (*task)(void *, size_t), void *argument);

#endif
