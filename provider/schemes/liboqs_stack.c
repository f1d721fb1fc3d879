#include "schemes/liboqs_stack.h"

#include "core/error.h"
#include "core/thread.h"

#include <unistd.h>

/* liboqs 0.13 takes up to 1.3 MiB (CROSSrsdp256small). ROOM is half of Linux's default stack. */
enum { ROOM_BYTES = 4 << 20, HELPER_STACK_BYTES = 2 * ROOM_BYTES };

struct extent {
    uintptr_t lowest;
    size_t length; /* 0: unknown */
};

static struct extent find_own_stack(void)
{
    pthread_attr_t attributes;
    void *lowest = NULL;
    size_t length = 0;

    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        (void)pthread_attr_getstack(&attributes, &lowest, &length);
        (void)pthread_attr_destroy(&attributes);
    }
    return (struct extent){(uintptr_t)lowest, length};
}

/* Only the main thread's is kept, because finding that one means reading /proc. */
static struct extent own_stack(void)
{
    static struct extent main_stack;

    if (gettid() != getpid())
        return find_own_stack();
    if (main_stack.length == 0)
        main_stack = find_own_stack();
    return main_stack;
}

static bool has_room(void)
{
    struct extent stack = own_stack();
    /* A frame outside the thread's stack is a coroutine's, such as OpenSSL's async jobs. */
    uintptr_t below = (uintptr_t)__builtin_frame_address(0) - stack.lowest;
    return below >= ROOM_BYTES && below < stack.length;
}

bool run_on_large_stack(const struct algorithm *algorithm, void *(*work)(void *), void *argument)
{
    pthread_t helper;

    if (has_room()) {
        work(argument);
        return true;
    }
    if (!thread_start(&helper, HELPER_STACK_BYTES, work, argument))
        return FAIL(algorithm, ERR_R_OPERATION_FAIL,
                    "liboqs needs a larger stack than this thread has, and no thread can be made");
    thread_join(helper);
    return true;
}
