/* A file that is open in order to be locked. The functions report through errno.
 *
 * The kernel drops the lock when its last descriptor closes, so none is ever stale. But a child
 * that another thread forks would have such a descriptor, and would keep the lock of a parent that
 * died. So a child closes all of these. */
#ifndef PROVIDER_SCHEMES_STATEFUL_LOCK_H
#define PROVIDER_SCHEMES_STATEFUL_LOCK_H

#include <stdbool.h>
#include <sys/queue.h>

/* It must not move while it is open. */
struct lock {
    int descriptor;
    LIST_ENTRY(lock) link;
};

/* `flags` are those of open(2), and `mode` is that of flock(2). */
bool lock_open(struct lock *lock, const char *path, int flags);
bool lock_take(const struct lock *lock, int mode);
void lock_close(struct lock *lock);

#endif
