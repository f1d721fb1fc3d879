#include "schemes/liboqs/call.h"

#include "core/error.h"
#include "core/thread.h"

#include <malloc.h>
#include <oqs/oqs.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* liboqs 0.13 takes up to 1.3 MiB (CROSSrsdp256small). ROOM is half of Linux's default stack.
 * MARGIN covers the paths that a measured call did not take, and the frame of a signal. */
enum {
    ROOM_BYTES = 4 << 20,
    HELPER_STACK_BYTES = 2 * ROOM_BYTES,
    MEASURED_BYTES = 2 << 20,
    MARGIN_BYTES = 64 << 10,
    PAINT = 0xa5,
};

/* The call that this thread is in. liboqs's hooks take no argument that could name it. */
static _Thread_local struct {
    const struct liboqs_call *call;
    size_t drawn;
} current;

/* Randomness */

/* A shared liboqs has one generator for the process, so its other users come here too. */
static void supply_random(uint8_t *out, size_t length)
{
    if (current.call != NULL && length <= LIBOQS_RANDOM_BYTES - current.drawn) {
        memcpy(out, current.call->random + current.drawn, length);
        current.drawn += length;
        return;
    }
    for (size_t piece = 0; length > 0; out += piece, length -= piece) {
        piece = length < 256 ? length : 256; /* getentropy's limit */
        if (getentropy(out, piece) != 0)
            abort(); /* as liboqs does, having no way to report it */
    }
}

static bool supplies_random;

static void start_supplying(void)
{
    OQS_randombytes_custom_algorithm(supply_random);
    supplies_random = true;
}

/* A shared liboqs may outlive this module. */
__attribute__((destructor)) static void stop_supplying(void)
{
    if (supplies_random)
        (void)OQS_randombytes_switch_algorithm(OQS_RAND_alg_system);
}

/* Wiping */

/* liboqs frees its Keccak states as they are. The linker's --wrap sends a static liboqs here. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
void __real_free(void *memory);
void __wrap_free(void *memory);

void __wrap_free(void *memory)
{
    if (memory != NULL && current.call != NULL && current.call->stack_bytes != 0)
        explicit_bzero(memory, malloc_usable_size(memory));
    __real_free(memory);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

__attribute__((noinline)) static void fill_stack(size_t length, int byte)
{
    uint8_t below[length];

    memset(below, byte, length);
    __asm__ volatile("" : : "r"(below) : "memory");
}

__attribute__((noinline)) static size_t unpainted_stack(size_t length)
{
    uint8_t below[length];
    size_t untouched = 0;

    __asm__ volatile("" : : "r"(below) : "memory");
    /* The first page is skipped, since the two frames may differ a little. */
    for (untouched = 4096; untouched < length && below[untouched] == PAINT;) /* NOLINT: as meant */
        untouched++;
    return length - untouched;
}

static void *run(void *opaque)
{
    struct liboqs_call *call = opaque;

    if (call->measures_stack)
        fill_stack(MEASURED_BYTES, PAINT);
    current.call = call;
    current.drawn = 0;
    call->succeeded = call->work(call->argument);
    current.call = NULL;
    if (call->measures_stack)
        call->stack_bytes = unpainted_stack(MEASURED_BYTES) + MARGIN_BYTES;
    else if (call->stack_bytes != 0)
        fill_stack(call->stack_bytes, 0);
    return NULL;
}

/* Room on the stack */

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

bool liboqs_call(const struct algorithm *algorithm, struct liboqs_call *call)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_t helper;
    bool started = true;

    (void)pthread_once(&once, start_supplying);
    if (has_room())
        run(call);
    else if (thread_start(&helper, HELPER_STACK_BYTES, run, call))
        thread_join(helper);
    else
        started =
            FAIL(algorithm, ERR_R_OPERATION_FAIL,
                 "liboqs needs a larger stack than this thread has, and no thread can be made");
    OPENSSL_cleanse(call->random, sizeof call->random);
    return started;
}
