/* Runs every operation on a painted 128 KiB stack. Prints the deepest use, and checks that what is
 * left there does not depend on the secrets. */
#include <pthread.h>
#include <string.h>

#include "check.h"

enum { STACK_BYTES = 128 * 1024, ARENA_BYTES = 2 << 20, PAINT = 0xa5, SPILL_ALLOWANCE = 15 };

static _Alignas(4096) uint8_t stack[STACK_BYTES];
static uint8_t residue[STACK_BYTES];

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
    size_t top; /* where the operation's own frames begin */
} job;

static void *run(void *argument)
{
    job *work = argument;
    arena_next = arena;
    work->top = (size_t)((uint8_t *)__builtin_frame_address(0) - stack);
    CHECK_OK(run_example(work->it, work->task));
    /* Copied here, because ending the thread writes to the stack again. */
    memcpy(residue, stack, work->top);
    return NULL;
}

static size_t run_on_painted_stack(job *work)
{
    pthread_attr_t attributes;
    pthread_t thread;
    memset(stack, PAINT, sizeof stack);
    CHECK(pthread_attr_init(&attributes) == 0);
    CHECK(pthread_attr_setstack(&attributes, stack, sizeof stack) == 0);
    CHECK(pthread_create(&thread, &attributes, run, work) == 0);
    CHECK(pthread_join(thread, NULL) == 0);
    pthread_attr_destroy(&attributes);

    size_t untouched = 0;
    while (residue[untouched] == PAINT)
        untouched++;
    return work->top - untouched;
}

/* With other secrets and the same message, the same residue must be left. The allowance is for
 * stack protectors and counters, and is less than one seed. */
static void check_residue(job *work)
{
    static uint8_t before[STACK_BYTES];
    const cross_set *set = work->it->set;
    memcpy(before, residue, work->top);
    fill_random(work->it->secret_key, set->secret_key_bytes);
    fill_random(work->it->randomness, set->randomness_bytes);
    CHECK_OK(run_example(work->it, KEYGEN));
    run_on_painted_stack(work);

    size_t differing = 0;
    for (size_t i = 0; i < work->top; i++)
        differing += before[i] != residue[i];
    CHECK(differing <= SPILL_ALLOWANCE);
}

int main(void)
{
    size_t deepest = 0;
    for (size_t i = 0; i < CROSS_SET_COUNT; i++) {
        example it = make_example(cross_set_at(i));
        for (operation task = KEYGEN; task < OPERATIONS; task++) {
            job work = {.it = &it, .task = task};
            const size_t depth = run_on_painted_stack(&work);
            deepest = depth > deepest ? depth : deepest;
            if (task != VERIFY)
                check_residue(&work);
        }
        free_example(&it);
    }
    printf("%zu\n", deepest);
    return 0;
}
