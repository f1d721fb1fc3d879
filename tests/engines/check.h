/* What the test programs of every engine share. */
#ifndef ENGINES_CHECK_H
#define ENGINES_CHECK_H

#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition)                                                                           \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            (void)fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, __LINE__, #condition);          \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

/* SplitMix64. */
static inline uint64_t mixed(uint64_t counter)
{
    uint64_t value = counter * 0x9e3779b97f4a7c15;
    value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
    value = (value ^ value >> 27) * 0x94d049bb133111eb;
    return value ^ value >> 31;
}

/* From a fixed seed: every run tests the same inputs. */
static inline uint64_t next_random(void)
{
    static _Thread_local uint64_t counter;
    return mixed(++counter);
}

static inline void fill_random(uint8_t *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++)
        bytes[i] = (uint8_t)next_random();
}

static inline uint8_t *random_bytes(size_t length)
{
    uint8_t *bytes = malloc(length);
    CHECK(bytes != NULL);
    fill_random(bytes, length);
    return bytes;
}

/* The least helpful parallel_for that an engine allows: one by one, and backwards. */
static inline void run_backwards(void *context, size_t count, void (*task)(void *, size_t),
                                 void *argument)
{
    (void)context;
    while (count-- > 0)
        task(argument, count);
}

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

/* A parallel_for that starts a thread for each task. */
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
