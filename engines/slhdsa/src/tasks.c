#include "tasks.h"

#include "hash/secrets.h"

typedef struct job {
    const slhdsa_tasks *tasks;
    slhdsa_step *step;
    void *work;
    size_t units;
    atomic_size_t next;
} job;

slhdsa_status slhdsa_tasks_begin(slhdsa_tasks *tasks, const slhdsa_key *key)
{
    if (key == NULL)
        return SLHDSA_ERROR_ARGUMENT;
    if (key->secret == NULL)
        return SLHDSA_ERROR_NO_SECRET;
    *tasks = (slhdsa_tasks){.key = key};
    if (key->options.masked && engine_draw(&key->options, (uint8_t *)tasks->masks.key,
                                           sizeof tasks->masks.key) != ENGINE_OK)
        return SLHDSA_ERROR_RANDOMNESS;
    ct_classify(tasks->masks.key, sizeof tasks->masks.key);
    return SLHDSA_OK;
}

static NOINLINE void take_units(job *it, size_t task)
{
    slhdsa_hasher hasher = it->tasks->key->hasher;
    cthash_masks masks = it->tasks->masks;
    masks.stream += (uint32_t)task;
    if (it->tasks->key->options.masked)
        hasher.masks = &masks;
    for (size_t unit = it->next++; unit < it->units; unit = it->next++)
        it->step(&hasher, it->work, unit);
}

static void run_task(void *argument, size_t task)
{
    take_units(argument, task);
    cthash_wipe_stack_bytes(SECRET_STACK_BYTES);
}

void slhdsa_tasks_run(slhdsa_tasks *tasks, slhdsa_step *step, void *work, size_t units)
{
    const engine_options *options = &tasks->key->options;
    const size_t count = MIN(options->threads, units);
    job it = {.tasks = tasks, .step = step, .work = work, .units = units};
    if (count > 1)
        options->parallel_for(options->context, count, run_task, &it);
    else
        run_task(&it, 0);
    tasks->masks.stream += (uint32_t)MAX(count, 1);
}

void slhdsa_tasks_end(slhdsa_tasks *tasks)
{
    cthash_wipe(&tasks->masks, sizeof tasks->masks);
}
