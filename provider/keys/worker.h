/* A change takes several steps, and no process can ignore SIGKILL. So a child does the work. It
 * dies with its parent until it commits itself, and from then on finishes whatever happens to the
 * parent or to its process group. */
#ifndef KEYS_WORKER_H
#define KEYS_WORKER_H

#include <stdbool.h>

/* True in the child. False in the parent once the child has ended: it then only cleans up. */
bool worker_start(void);
/* Before the first change. No long work, and no question, may follow. */
void worker_commit(void);
/* The child's exit status if there was a child, or else `own`. */
int worker_status_or(int own);

#endif
