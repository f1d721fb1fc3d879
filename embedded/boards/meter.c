#include "meter.h"

#include <stdio.h>
#include <stdlib.h>

#include "board.h"

/* From picolibc.ld: the data, then free RAM, then the stack. */
extern uint32_t __ram[], __heap_start[], __stack[];

static const uint32_t PAINT = 0xc3a55a3c;

__attribute__((always_inline)) static inline uint64_t count(void (*task)(void *argument),
                                                            void *argument)
{
    board_start_counting();
    task(argument);
    return board_count();
}

__attribute__((noipa)) static uint64_t count_apart(void (*task)(void *argument), void *argument)
{
    return count(task, argument);
}

static void spin(void *turns)
{
    board_spin((uintptr_t)turns);
}

static void nothing(void *unused)
{
    (void)unused;
}

static void check_counter(void)
{
    enum { TURNS = 50007 };
    if (count_apart(spin, (void *)(1 + TURNS)) - count_apart(spin, (void *)1) != 2 * TURNS) {
        puts("cannot count instructions: run QEMU with -icount shift=0");
        exit(EXIT_FAILURE);
    }
}

/* Returns where the frame of the caller's next call will start. */
__attribute__((noinline)) static uint32_t *next_frame(void)
{
    return __builtin_dwarf_cfa();
}

size_t meter(const char *name, void (*task)(void *argument), void *argument, uint8_t *residue)
{
    check_counter();
    /* The loops are volatile, since a call of memset or memcpy would write to that very stack. */
    volatile uint32_t *const top = next_frame();
    volatile uint32_t *lowest = top;
    while (lowest > __heap_start)
        *--lowest = PAINT;

    const uint64_t instructions = count(task, argument);

    while (lowest < top && *lowest == PAINT)
        lowest++;
    const size_t left = residue ? (size_t)(top - lowest) * sizeof *top : 0;
    for (size_t i = 0; i < left; i++)
        residue[i] = ((volatile uint8_t *)top)[-1 - (ptrdiff_t)i];

    const size_t untouched = (uintptr_t)lowest - (uintptr_t)__heap_start;
    printf("%s: %zu bytes of RAM, %llu instructions\n", name,
           (size_t)((uintptr_t)__stack - (uintptr_t)__ram) - untouched,
           instructions - count_apart(nothing, NULL));
    return left;
}
