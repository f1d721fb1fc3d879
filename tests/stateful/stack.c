/* Usage: stack SET...
 * Checks that what each call leaves on the stack does not depend on the seed. Prints the deepest
 * use by a signer, by stateful_verify and by the stream verifier. */
#include "../engines/painted_stack.h"
#include "example.h"

/* For stack protectors and addresses on the heap; less than the shortest secret. */
enum { SPILL_ALLOWANCE = 15 };
typedef enum step {
    KEYGEN,
    PREPARE,
    HASH,
    SIGN_HASH,
    SIGN,
    EXPORT,
    IMPORT,
    TASK,
    VERIFY,
    STREAM,
    STEPS
} step;

static stack_residue residues[2][STEPS];

typedef struct job {
    example it;
    step step;
    blob cache;
    stateful_message_hash hash;
    stack_residue *residues;
    void (*task)(void *, size_t);
    void *argument;
} job;

static bool read_memory(void *context, size_t offset, uint8_t *bytes, size_t length)
{
    memcpy(bytes, (uint8_t *)context + offset, length);
    return true;
}

static bool read_nothing(void *context, const uint8_t **piece, size_t *length)
{
    *piece = context;
    *length = 0;
    return true;
}

static void take_step(void *argument)
{
    job *work = argument;
    example *it = &work->it;
    if (work->step == KEYGEN)
        CHECK_OK(stateful_public_key(it->signer, it->public_key));
    if (work->step == PREPARE)
        CHECK_OK(stateful_prepare(it->signer, 0));
    if (work->step == SIGN)
        sign_example(it, 1);
    if (work->step == HASH)
        CHECK_OK(stateful_hash_message(it->signer, 2, &work->hash,
                                       &(stateful_reader){read_nothing, NULL}));
    if (work->step == SIGN_HASH)
        CHECK_OK(stateful_hazardous_sign_hash_at(it->signer, 2, it->signature, &work->hash,
                                                 it->public_key));
    if (work->step == EXPORT)
        CHECK_OK(stateful_cache_export(it->signer, work->cache.bytes, work->cache.length));
    if (work->step == IMPORT)
        CHECK_OK(stateful_cache_import(it->signer, work->cache.bytes, work->cache.length));
    if (work->step == TASK)
        work->task(work->argument, 0);
    if (work->step == VERIFY)
        CHECK_OK(verify_example(it));
    if (work->step == STREAM && it->params.scheme == STATEFUL_HSS)
        CHECK_OK(stateful_hss_verify_stream(
            &(stateful_source){read_memory, it->signature, it->params.signature_bytes},
            &(stateful_source){read_memory, it->message, sizeof it->message}, it->public_key,
            it->params.public_key_bytes));
}

/* The first task does all the work, on a stack that only its own wipe can reach. */
static void run_task_on_painted_stack(void *context, size_t count, void (*task)(void *, size_t),
                                      void *argument)
{
    job *work = context;
    work->task = task;
    work->argument = argument;
    run_on_painted_stack(&work->residues[TASK], take_step, work);
    run_backwards(NULL, count - 1, task, argument);
}

static void take_every_step(const char *name, stack_residue *left)
{
    static job work;
    static uint8_t cache[1 << 20];
    work = (job){.it = blank_example(name), .residues = left};
    work.it.signer = new_signer(&work.it, NULL);
    for (work.step = KEYGEN; work.step < STEPS; work.step++) {
        work.cache = (blob){cache, stateful_cache_bytes(work.it.signer)};
        CHECK(work.cache.length <= sizeof cache);
        if (work.step != TASK) {
            run_on_painted_stack(&left[work.step], take_step, &work);
            continue;
        }
        const stateful_options options = {
            .threads = 2, .parallel_for = run_task_on_painted_stack, .context = &work};
        stateful_signer *threaded = new_signer(&work.it, &options);
        CHECK_OK(stateful_public_key(threaded, work.it.public_key));
        stateful_signer_free(threaded);
    }
    free_example(&work.it);
}

int main(int argc, char **argv)
{
    size_t deepest[STEPS] = {0};
    for (int i = 1; i < argc; i++) {
        take_every_step(argv[i], residues[0]);
        take_every_step(argv[i], residues[1]);
        for (step each = KEYGEN; each < STEPS; each++) {
            const stack_residue *one = &residues[0][each], *other = &residues[1][each];
            CHECK(each >= VERIFY || differing_bytes(one, other) <= SPILL_ALLOWANCE);
            size_t *depth = &deepest[each < VERIFY ? SIGN : each];
            *depth = other->depth > *depth ? other->depth : *depth;
        }
    }
    printf("%zu %zu %zu\n", deepest[SIGN], deepest[VERIFY], deepest[STREAM]);
    return 0;
}
