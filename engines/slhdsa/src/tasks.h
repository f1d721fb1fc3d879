/* Runs the work that handles a key's secrets: on its threads, with its masks, and leaving no secret
 * on any stack. */
#ifndef SLHDSA_TASKS_H
#define SLHDSA_TASKS_H

#include "hash/masked.h"
#include "key.h"

/* One operation with a key. */
typedef struct slhdsa_tasks {
    const slhdsa_key *key;
    cthash_masks masks; /* `stream` is the first that no task has had */
} slhdsa_tasks;

typedef void slhdsa_step(const slhdsa_hasher *hasher, void *work, size_t unit);

/* Refuses a key without a secret. Whatever it returns, call slhdsa_tasks_end. */
slhdsa_status slhdsa_tasks_begin(slhdsa_tasks *tasks, const slhdsa_key *key);
/* Calls `step` for each unit. A task takes the next one when it is free, so put the large first. */
void slhdsa_tasks_run(slhdsa_tasks *tasks, slhdsa_step *step, void *work, size_t units);
void slhdsa_tasks_end(slhdsa_tasks *tasks);

#endif
