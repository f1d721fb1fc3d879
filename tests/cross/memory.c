/* Watches the heap: each allocation fails in turn, none leaks, and the signer's are wiped.
 * The streams make none. Prints the most bytes that any operation held at once, for each signature.
 */
#include <stdbool.h>

#include "check.h"

void *__real_aligned_alloc(size_t alignment, size_t size);
void *__real_malloc(size_t size);
void __real_free(void *memory);

enum { MAX_BLOCKS = 8 };

static struct {
    bool watching;
    bool expect_wiped;
    size_t calls, failing_call, held, peak;
    struct {
        uint8_t *memory;
        size_t size;
        bool secret;
    } blocks[MAX_BLOCKS];
} heap;

static void *track(void *memory, size_t size, bool secret)
{
    if (!heap.watching)
        return memory;
    if (++heap.calls == heap.failing_call) {
        __real_free(memory);
        return NULL;
    }
    CHECK(heap.calls < MAX_BLOCKS);
    heap.blocks[heap.calls].memory = memory;
    heap.blocks[heap.calls].size = size;
    heap.blocks[heap.calls].secret = secret;
    heap.held += size;
    heap.peak = heap.held > heap.peak ? heap.held : heap.peak;
    return memory;
}

/* Keys and workspaces are aligned. The plain allocations hold public matrices and handles. */
void *__wrap_aligned_alloc(size_t alignment, size_t size)
{
    return track(__real_aligned_alloc(alignment, size), size, heap.expect_wiped);
}

void *__wrap_malloc(size_t size)
{
    return track(__real_malloc(size), size, false);
}

void __wrap_free(void *memory)
{
    for (size_t i = 0; memory != NULL && i < MAX_BLOCKS; i++) {
        if (heap.blocks[i].memory != memory)
            continue;
        for (size_t byte = 0; heap.blocks[i].secret && byte < heap.blocks[i].size; byte++)
            CHECK(heap.blocks[i].memory[byte] == 0);
        heap.held -= heap.blocks[i].size;
        heap.blocks[i].memory = NULL;
    }
    __real_free(memory);
}

static cross_status watch(example *it, operation task, size_t failing_call)
{
    heap.watching = true;
    heap.expect_wiped = task != VERIFY;
    heap.calls = 0;
    heap.failing_call = failing_call;
    const cross_status status = run_example(it, task);
    heap.watching = false;
    CHECK(heap.held == 0);
    return status;
}

int main(void)
{
    size_t peak = 0;
    for (size_t i = 0; i < CROSS_SET_COUNT; i++) {
        example it = make_example(cross_set_at(i));
        for (operation task = KEYGEN; task < operations_to_run(); task++) {
            heap.peak = 0;
            CHECK_OK(watch(&it, task, 0));
            const size_t each = task == SIGN_BATCH ? heap.peak / 2 : heap.peak;
            peak = each > peak ? each : peak;
            const size_t calls = heap.calls;
            CHECK((calls > 0) == (task < STREAM_KEYGEN));
            for (size_t failing = 1; failing <= calls; failing++)
                CHECK(watch(&it, task, failing) == CROSS_ERROR_MEMORY);
        }
        free_example(&it);
    }
    printf("%zu\n", peak);
    return 0;
}
