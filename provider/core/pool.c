#include "core/pool.h"

#include "core/thread.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdint.h>
#include <string.h>
#include <sys/queue.h>
#include <time.h>

/* Waking a thread takes about 50 us, which is as long as a task may be. So a thread that waits
 * first polls, for longer than the serial steps between two parallel ones take. */
enum { POLL_NS = 200000, LOCK_TRIES = 100 };

/* Lives on the stack of its caller. */
struct job {
    void (*task)(void *argument, size_t index);
    void *argument;
    size_t count;
    size_t claimed;
    atomic_size_t on_workers; /* a worker must not touch the job after lowering this */
    TAILQ_ENTRY(job) link;
};

static struct {
    pthread_mutex_t lock; /* guards everything here, and the jobs */
    pthread_cond_t posted;
    pthread_cond_t finished;
    TAILQ_HEAD(, job) jobs;  /* those with unclaimed tasks, the oldest first */
    atomic_size_t unclaimed; /* also read without the lock, as a hint */
    size_t users;
    size_t callers;       /* those that are running tasks */
    int avoided_cpu;      /* by every worker; -1 if there is none */
    uintptr_t generation; /* a worker ends when this changes */
    size_t worker_count;
    pthread_t workers[MAX_THREADS - 1];
} pool = {.lock = PTHREAD_MUTEX_INITIALIZER,
          .posted = PTHREAD_COND_INITIALIZER,
          .finished = PTHREAD_COND_INITIALIZER,
          .jobs = TAILQ_HEAD_INITIALIZER(pool.jobs)};

/* The lock is held for nanoseconds, so sleeping on it at once would cost more than trying again. */
static void lock(void)
{
    for (int tries = 0; tries < LOCK_TRIES; tries++)
        if (pthread_mutex_trylock(&pool.lock) == 0)
            return;
    (void)pthread_mutex_lock(&pool.lock);
}

static void unlock(void)
{
    (void)pthread_mutex_unlock(&pool.lock);
}

static int64_t now_ns(void)
{
    struct timespec now;

    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

/* False if the time ran out. It yields, since the thread that it waits for may need this core. */
static bool poll_until(const atomic_size_t *counter, bool zero)
{
    int64_t deadline = now_ns() + POLL_NS;

    while ((atomic_load(counter) == 0) != zero) {
        if (now_ns() > deadline)
            return false;
        (void)sched_yield();
    }
    return true;
}

/* Takes a task of a listed job, and runs it without the lock. */
static void run_next_task(struct job *job)
{
    size_t index = job->claimed++;

    pool.unclaimed--;
    if (job->claimed == job->count)
        TAILQ_REMOVE(&pool.jobs, job, link);
    unlock();
    job->task(job->argument, index);
    lock();
}

static void *work(void *generation)
{
    bool expect_more = true;

    lock();
    while (pool.generation == (uintptr_t)generation) {
        struct job *job = TAILQ_FIRST(&pool.jobs);

        if (job != NULL) {
            job->on_workers++;
            run_next_task(job);
            job->on_workers--;
            (void)pthread_cond_broadcast(&pool.finished);
            expect_more = true;
        } else if (expect_more) {
            unlock();
            expect_more = poll_until(&pool.unclaimed, false);
            lock();
        } else {
            thread_wait(&pool.posted, &pool.lock);
            expect_more = true;
        }
    }
    unlock();
    return NULL;
}

static void grow(size_t worker_count)
{
    void *generation = (void *)pool.generation; /* NOLINT(performance-no-int-to-ptr) */

    while (pool.worker_count < worker_count && pool.worker_count < MAX_THREADS - 1 &&
           thread_start(&pool.workers[pool.worker_count], ENGINE_STACK_BYTES, work, generation)) {
        (void)pthread_setname_np(pool.workers[pool.worker_count++], "cross-pool");
        pool.avoided_cpu = -1;
    }
}

/* A kernel may wake a worker on its waker's core, above all in a virtual machine, and an operation
 * is over long before it would move either. So the workers get the caller's other cores. */
static void keep_workers_off_this_cpu(void)
{
    int cpu = sched_getcpu();
    cpu_set_t allowed;

    if (cpu < 0 || cpu == pool.avoided_cpu || sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return;
    pool.avoided_cpu = cpu;
    if (CPU_COUNT(&allowed) > 1)
        CPU_CLR((size_t)cpu, &allowed);
    for (size_t index = 0; index < pool.worker_count; index++)
        (void)pthread_setaffinity_np(pool.workers[index], sizeof allowed, &allowed);
}

void pool_run(size_t count, void (*task)(void *argument, size_t index), void *argument)
{
    struct job job = {.task = task, .argument = argument, .count = count};

    if (count == 0)
        return;
    lock();
    grow(count - 1);
    if (pool.callers++ == 0) /* several would chase the workers from core to core */
        keep_workers_off_this_cpu();
    TAILQ_INSERT_TAIL(&pool.jobs, &job, link);
    pool.unclaimed += count;
    for (size_t woken = 1; woken < count; woken++)
        (void)pthread_cond_signal(&pool.posted);
    while (job.claimed < count)
        run_next_task(&job);
    pool.callers--;
    unlock();

    if (poll_until(&job.on_workers, true))
        return;
    lock();
    while (job.on_workers != 0)
        thread_wait(&pool.finished, &pool.lock);
    unlock();
}

/* Only the thread that forked lives on, and it was in no job. */
static void start_afresh_in_child(void)
{
    TAILQ_INIT(&pool.jobs);
    pool.unclaimed = 0;
    pool.callers = 0;
    pool.worker_count = 0;
    (void)pthread_cond_init(&pool.posted, NULL);
    (void)pthread_cond_init(&pool.finished, NULL);
    unlock();
}

/* The C library drops these handlers when the module is unloaded. */
static void watch_for_fork(void)
{
    (void)pthread_atfork(lock, unlock, start_afresh_in_child);
}

void pool_open(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    (void)pthread_once(&once, watch_for_fork);
    lock();
    pool.users++;
    unlock();
}

void pool_close(void)
{
    pthread_t ending[MAX_THREADS - 1];
    size_t count = 0;

    lock();
    if (--pool.users == 0) {
        count = pool.worker_count;
        memcpy(ending, pool.workers, sizeof ending);
        pool.worker_count = 0;
        pool.generation++;
        (void)pthread_cond_broadcast(&pool.posted);
    }
    unlock();
    for (size_t index = 0; index < count; index++)
        thread_join(ending[index]);
}
