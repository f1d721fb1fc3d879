/* The allocator that the linker's --wrap puts under the engines. */
#ifndef CONFORMANCE_HEAP_H
#define CONFORMANCE_HEAP_H

#include "example.h"

typedef struct heap_watch {
    /* Takes blocks from an arena, in one thread. What libc's allocator leaves on the stack depends
     * on the heap's history, and this one has none. */
    bool on;
    size_t calls, failing; /* the call whose number is `failing` fails */
    size_t held, peak;     /* bytes */
    void (*inspect)(const uint8_t *block, size_t length); /* sees each block before it is freed */
} heap_watch;

extern heap_watch heap;
void inspect_live_blocks(void);

#endif
