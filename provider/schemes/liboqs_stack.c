#include "schemes/liboqs_stack.h"

#include "core/error.h"

#include <pthread.h>
#include <signal.h>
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

/* The helper blocks every signal, so that the application's handlers stay on its own threads. */
static bool start_helper(pthread_t *helper, void *(*work)(void *), void *argument)
{
    pthread_attr_t attributes;
    sigset_t all;
    sigset_t before;

    if (pthread_attr_init(&attributes) != 0)
        return false;
    (void)sigfillset(&all);
    (void)pthread_sigmask(SIG_SETMASK, &all, &before);

    bool started = pthread_attr_setstacksize(&attributes, HELPER_STACK_BYTES) == 0 &&
                   pthread_create(helper, &attributes, work, argument) == 0;
    (void)pthread_sigmask(SIG_SETMASK, &before, NULL);
    (void)pthread_attr_destroy(&attributes);
    return started;
}

bool run_on_large_stack(const struct algorithm *algorithm, void *(*work)(void *), void *argument)
{
    pthread_t helper;
    int cancel_state = 0;

    if (has_room()) {
        work(argument);
        return true;
    }
    if (!start_helper(&helper, work, argument))
        return FAIL(algorithm, ERR_R_OPERATION_FAIL,
                    "liboqs needs a larger stack than this thread has, and no thread can be made");
    /* The helper writes into the caller's frame, so the caller must outlive it. */
    (void)pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    (void)pthread_join(helper, NULL);
    (void)pthread_setcancelstate(cancel_state, NULL);
    return true;
}
