/* The process's one pool of threads, over which a scheme may spread an operation.
 *
 * Workers start when first needed, in a forked child too, and end with the last instance of the
 * provider. The caller always works as well, so a pool that is busy or cannot grow only slows it.
 */
#ifndef PROVIDER_CORE_POOL_H
#define PROVIDER_CORE_POOL_H

#include <stddef.h>

enum { MAX_THREADS = 64 }; /* the caller's included */

/* Each instance that may use the pool opens it, and closes it once its operations have ended. */
void pool_open(void);
void pool_close(void);

/* Calls task(argument, index) for each index below `count`, on up to `count` threads, and returns
 * when all have. Tasks must not wait for each other, and must not call OpenSSL. */
void pool_run(size_t count, void (*task)(void *argument, size_t index), void *argument);

#endif
