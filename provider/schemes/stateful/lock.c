#include "schemes/stateful/lock.h"

#include "schemes/stateful/files.h"

#include <errno.h>
#include <pthread.h>
#include <sys/file.h>
#include <unistd.h>

static pthread_mutex_t guard = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, lock) open_locks;

static void enter(void)
{
    (void)pthread_mutex_lock(&guard);
}

static void leave(void)
{
    (void)pthread_mutex_unlock(&guard);
}

static void close_in_child(void)
{
    for (struct lock *lock = LIST_FIRST(&open_locks); lock != NULL; lock = LIST_NEXT(lock, link))
        (void)close(lock->descriptor);
    LIST_INIT(&open_locks);
    leave();
}

static void watch_forks(void)
{
    (void)pthread_atfork(enter, leave, close_in_child);
}

bool lock_open(struct lock *lock, const char *path, int flags)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    (void)pthread_once(&once, watch_forks);
    enter();
    lock->descriptor = file_open(path, flags);
    if (lock->descriptor >= 0)
        LIST_INSERT_HEAD(&open_locks, lock, link);
    leave();
    return lock->descriptor >= 0;
}

bool lock_take(const struct lock *lock, int mode)
{
    while (flock(lock->descriptor, mode) != 0)
        if (errno != EINTR)
            return false;
    return true;
}

void lock_close(struct lock *lock)
{
    /* A child of vfork or clone runs no handler, and has the descriptor until it starts a program.
     */
    (void)flock(lock->descriptor, LOCK_UN);
    enter();
    LIST_REMOVE(lock, link);
    (void)close(lock->descriptor);
    leave();
}
