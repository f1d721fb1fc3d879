#include "heap.h"

#include <malloc.h>

enum { ARENA_BYTES = 64 << 20, MAX_BLOCKS = 64, BLOCK_ALIGNMENT = 256, DIRT = 0x5a };

heap_watch heap;

static _Alignas(BLOCK_ALIGNMENT) uint8_t arena[ARENA_BYTES];
static struct {
    size_t start, length;
    bool live;
} blocks[MAX_BLOCKS];
static size_t count;

void *__real_malloc(size_t length);
void *__real_calloc(size_t number, size_t size);
void *__real_aligned_alloc(size_t alignment, size_t length);
void __real_free(void *memory);

/* Blocks are stacked, so that the same calls give the same addresses. */
static void *take(size_t length, int fill)
{
    if (++heap.calls == heap.failing)
        return NULL;
    const size_t end = count > 0 ? blocks[count - 1].start + blocks[count - 1].length : 0;
    const size_t start = ROUND_UP(end + 1, BLOCK_ALIGNMENT);
    CHECK(count < MAX_BLOCKS && start + length <= ARENA_BYTES);
    blocks[count].start = start;
    blocks[count].length = length;
    blocks[count++].live = true;
    heap.held += length;
    heap.peak = MAX(heap.peak, heap.held);
    return memset(arena + start, fill, length);
}

void *__wrap_malloc(size_t length)
{
    return heap.on ? take(length, DIRT) : __real_malloc(length);
}

void *__wrap_calloc(size_t number, size_t size)
{
    return heap.on ? take(number * size, 0) : __real_calloc(number, size);
}

void *__wrap_aligned_alloc(size_t alignment, size_t length)
{
    CHECK(!heap.on || (alignment <= BLOCK_ALIGNMENT && length % alignment == 0));
    return heap.on ? take(length, DIRT) : __real_aligned_alloc(alignment, length);
}

void __wrap_free(void *memory)
{
    if ((uintptr_t)memory - (uintptr_t)arena >= ARENA_BYTES) {
        if (memory != NULL && heap.inspect != NULL && !heap.on)
            heap.inspect(memory, malloc_usable_size(memory));
        __real_free(memory);
        return;
    }
    size_t row = 0;
    while (row < count && arena + blocks[row].start != memory)
        row++;
    CHECK(row < count && blocks[row].live);
    if (heap.inspect != NULL)
        heap.inspect(memory, blocks[row].length);
    heap.held -= blocks[row].length;
    blocks[row].live = false;
    while (count > 0 && !blocks[count - 1].live)
        count--;
}

void inspect_live_blocks(void)
{
    for (size_t row = 0; row < count; row++) {
        if (blocks[row].live)
            heap.inspect(arena + blocks[row].start, blocks[row].length);
    }
}
