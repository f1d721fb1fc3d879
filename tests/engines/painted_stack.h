/* Runs a function on a painted stack, to see how deep it goes and what it leaves there. */
#ifndef ENGINES_PAINTED_STACK_H
#define ENGINES_PAINTED_STACK_H

#include "check.h"

enum { STACK_BYTES = 128 * 1024, PAINT = 0xa5 };

typedef struct stack_residue {
    uint8_t bytes[STACK_BYTES];
    size_t length; /* up to where the function's own frames begin */
    size_t depth;  /* how many of them it touched */
} stack_residue;

typedef struct painted_call {
    void (*function)(void *);
    void *argument;
    const uint8_t *stack;
    stack_residue *residue;
} painted_call;

static inline void *make_painted_call(void *argument)
{
    const painted_call *call = argument;
    call->residue->length = (size_t)((uint8_t *)__builtin_frame_address(0) - call->stack);
    call->function(call->argument);
    /* Copied here, because ending the thread writes to the stack again. */
    memcpy(call->residue->bytes, call->stack, call->residue->length);
    return NULL;
}

/* Link with -z now: binding a symbol on first use saves all registers on the stack. */
static inline void run_on_painted_stack(stack_residue *residue, void (*function)(void *),
                                        void *argument)
{
    static _Alignas(4096) uint8_t stack[STACK_BYTES];
    painted_call call = {function, argument, stack, residue};
    pthread_attr_t attributes;
    pthread_t thread;
    memset(stack, PAINT, sizeof stack);
    CHECK(pthread_attr_init(&attributes) == 0);
    CHECK(pthread_attr_setstack(&attributes, stack, sizeof stack) == 0);
    CHECK(pthread_create(&thread, &attributes, make_painted_call, &call) == 0);
    CHECK(pthread_join(thread, NULL) == 0);
    pthread_attr_destroy(&attributes);

    size_t untouched = 0;
    while (untouched < residue->length && residue->bytes[untouched] == PAINT)
        untouched++;
    residue->depth = residue->length - untouched;
}

static inline size_t differing_bytes(const stack_residue *one, const stack_residue *other)
{
    size_t count = 0;
    for (size_t i = 0; i < one->length; i++)
        count += one->bytes[i] != other->bytes[i];
    return count;
}

#endif
