/* Runs every operation on a painted 128 KiB stack. Prints the deepest use, and checks that what is
 * left there does not depend on the secrets. */
#include "../engines/painted_stack.h"
#include "check.h"

enum { ARENA_BYTES = 2 << 20, SPILL_ALLOWANCE = 15 };

static stack_residue residue;

/* What libc's allocator leaves on the stack depends on the heap's history. This one has none. */
static _Alignas(4096) uint8_t arena[ARENA_BYTES];
static _Thread_local uint8_t *arena_next;

void *__real_malloc(size_t size);
void *__real_aligned_alloc(size_t alignment, size_t size);
void __real_free(void *memory);

void *__wrap_aligned_alloc(size_t alignment, size_t size)
{
    if (arena_next == NULL)
        return __real_aligned_alloc(alignment, size);
    uint8_t *block = arena_next;
    arena_next += (size + 4095) / 4096 * 4096;
    CHECK(arena_next <= arena + sizeof arena);
    return block;
}

void *__wrap_malloc(size_t size)
{
    return arena_next == NULL ? __real_malloc(size) : __wrap_aligned_alloc(1, size);
}

void __wrap_free(void *memory)
{
    if (arena_next == NULL)
        __real_free(memory);
}

typedef struct job {
    example *it;
    operation task;
} job;

static void run(void *argument)
{
    const job *work = argument;
    arena_next = arena;
    CHECK_OK(run_example(work->it, work->task));
}

/* With other secrets and the same message, the same residue must be left. The allowance is for
 * stack protectors and counters, and is less than one seed. */
static void check_residue(job *work)
{
    static stack_residue before;
    const cross_set *set = work->it->set;
    before = residue;
    fill_random(work->it->secret_key, set->secret_key_bytes);
    fill_random(work->it->randomness, set->randomness_bytes);
    CHECK_OK(run_example(work->it, KEYGEN));
    run_on_painted_stack(&residue, run, work);
    CHECK(differing_bytes(&before, &residue) <= SPILL_ALLOWANCE);
}

int main(void)
{
    size_t deepest = 0;
    for (size_t i = 0; i < CROSS_SET_COUNT; i++) {
        example it = make_example(cross_set_at(i));
        for (operation task = KEYGEN; task < operations_to_run(); task++) {
            job work = {.it = &it, .task = task};
            run_on_painted_stack(&residue, run, &work);
            deepest = residue.depth > deepest ? residue.depth : deepest;
            if (task != VERIFY)
                check_residue(&work);
        }
        free_example(&it);
    }
    printf("%zu\n", deepest);
    return 0;
}
