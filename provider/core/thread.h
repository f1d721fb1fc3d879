/* Threads of the provider's own. */
#ifndef PROVIDER_CORE_THREAD_H
#define PROVIDER_CORE_THREAD_H

#include <pthread.h>
#include <stdbool.h>

/* Enough for our engines, which need 128 KiB, also under a sanitizer. */
enum { ENGINE_STACK_BYTES = 2 << 20 };

/* The thread blocks every signal, so that the application's handlers stay on its own threads. */
bool thread_start(pthread_t *thread, size_t stack_bytes, void *(*work)(void *), void *argument);

/* These two cannot be cancelled, which would leave a thread writing into a frame that has gone. */
void thread_join(pthread_t thread);
void thread_wait(pthread_cond_t *condition, pthread_mutex_t *lock);

#endif
