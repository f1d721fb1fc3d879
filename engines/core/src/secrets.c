#include "hash/secrets.h"

#include "hash/compiler.h"

/* Every depth of wiping assumes an optimised build, whose frames are many times smaller. */
#if defined(__GNUC__) && !defined(__OPTIMIZE__)
#error "Without optimisation, secrets would stay on the stack. Compile with -O2 or -Os."
#endif

/* More than the deepest chain of calls that handles a secret. */
enum { STACK_WIPE_BYTES = 8192 };

/* The compiler cannot know what a volatile pointer calls, so it cannot drop the call. */
static void *(*const volatile opaque_memset)(void *, int, size_t) = memset;

void cthash_wipe(void *memory, size_t length)
{
    if (memory != NULL && length > 0)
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
