/* A parallel_for that starts a thread for each task. */
#ifndef CROSS_TESTS_PTHREADS_H
#define CROSS_TESTS_PTHREADS_H

#include <pthread.h>

#include "check.h"

enum { MAX_TASKS = 16 };

typedef struct task_call {
    void (*task)(void *, size_t);
    void *argument;
    size_t index;
    pthread_barrier_t *start;
} task_call;

/* Tasks start together, or the first would often have done all the work before the second began. */
static inline void *run_task(void *argument)
{
    const task_call *call = argument;
    pthread_barrier_wait(call->start);
    call->task(call->argument, call->index);
    return NULL;
}

static inline void run_in_threads(void *context, size_t count, void (*task)(void *, size_t),
                                  void *argument)
{
    pthread_t threads[MAX_TASKS];
    task_call calls[MAX_TASKS];
    pthread_barrier_t start;
    (void)context;
    CHECK(count <= MAX_TASKS && pthread_barrier_init(&start, NULL, (unsigned)count) == 0);
    for (size_t i = 0; i < count; i++) {
        calls[i] = (task_call){task, argument, i, &start};
        CHECK(pthread_create(&threads[i], NULL, run_task, &calls[i]) == 0);
    }
    for (size_t i = 0; i < count; i++)
        CHECK(pthread_join(threads[i], NULL) == 0);
    pthread_barrier_destroy(&start);
}

#endif
