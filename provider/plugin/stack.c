#include "stack.h"

#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>
#include <ucontext.h>

/* Only the pages that a call touches take memory. A large frame would leap a guard of one page. */
static const size_t STACK_BYTES = (size_t)STACK_MIB << 20;
static const size_t GUARD_BYTES = (size_t)STACK_MIB << 20;

/* A fault this far below the stack is taken for a frame that leapt the guard too. */
static const uint64_t LONGEST_LEAP_BYTES = UINT64_C(64) << 30;

/* It lies at the top of its own mapping. */
struct stack {
    struct stack *next_idle;
    char *bottom;
    void (*function)(void *);
    void *argument;
    ucontext_t caller, callee;
};

/* A pool, since a thread's destructor might run after OpenSSL has unloaded this module. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct stack *idle;
static _Thread_local struct stack *running;

static struct stack *take_stack(void)
{
    pthread_mutex_lock(&lock);
    struct stack *stack = idle;
    if (stack != NULL)
        idle = stack->next_idle;
    pthread_mutex_unlock(&lock);
    if (stack != NULL)
        return stack;

    char *guard = mmap(NULL, GUARD_BYTES + STACK_BYTES, PROT_NONE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (guard == MAP_FAILED)
        return NULL;
    if (mprotect(guard + GUARD_BYTES, STACK_BYTES, PROT_READ | PROT_WRITE) != 0) {
        munmap(guard, GUARD_BYTES + STACK_BYTES);
        return NULL;
    }
    stack = (struct stack *)(guard + GUARD_BYTES + STACK_BYTES) - 1;
    stack->bottom = guard + GUARD_BYTES;
    return stack;
}

static void enter(void)
{
    running->function(running->argument);
}

bool call_on_large_stack(void (*function)(void *), void *argument)
{
    running = take_stack();
    if (running == NULL) {
        perror("cannot reserve a stack for the library");
        return false;
    }
    running->function = function;
    running->argument = argument;
    getcontext(&running->callee);
    running->callee.uc_stack =
        (stack_t){.ss_sp = running->bottom, .ss_size = (size_t)((char *)running - running->bottom)};
    running->callee.uc_link = &running->caller;
    makecontext(&running->callee, enter, 0);
    const bool called = swapcontext(&running->caller, &running->callee) == 0;

    pthread_mutex_lock(&lock);
    running->next_idle = idle;
    idle = running;
    pthread_mutex_unlock(&lock);
    running = NULL;
    return called;
}

bool is_overflow(const void *address)
{
    return running != NULL &&
           (uintptr_t)running->bottom - (uintptr_t)address - 1 < LONGEST_LEAP_BYTES;
}
