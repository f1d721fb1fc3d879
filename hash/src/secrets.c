#include "hash/secrets.h"

#include "hash/compiler.h"

/* More than the deepest chain of calls that handles a secret, in an optimised build. */
enum { STACK_WIPE_BYTES = 8192 };

/* The compiler cannot know what a volatile pointer calls, so it cannot drop the call. */
static void *(*const volatile opaque_memset)(void *, int, size_t) = memset;

void cthash_wipe(void *memory, size_t length)
{
    if (length > 0)
        opaque_memset(memory, 0, length);
}

NOINLINE void cthash_wipe_stack(void)
{
    uint8_t frames[STACK_WIPE_BYTES];
    cthash_wipe(frames, sizeof frames);
}

NOINLINE void cthash_wipe_stack_bytes(size_t length)
{
    uint8_t frames[length];
    cthash_wipe(frames, length);
}
