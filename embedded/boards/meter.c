#include "meter.h"

#include <stdio.h>
#include <stdlib.h>

#include "board.h"

/* From picolibc.ld: the data, then free RAM, then the stack. */
extern uint32_t __ram[], __heap_start[], __stack[];

static const uint32_t PAINT = 0xc3a55a3c;

static void check_counter(void)
{
    enum { TURNS = 50000, TOLERANCE = 100 };
    board_start_counting();
    board_spin(TURNS);
    if (board_count() - (2 * TURNS - TOLERANCE) > 2 * TOLERANCE) {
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

    board_start_counting();
    task(argument);
    const uint64_t instructions = board_count();

    while (lowest < top && *lowest == PAINT)
        lowest++;
    const size_t left = residue ? (size_t)(top - lowest) * sizeof *top : 0;
    for (size_t i = 0; i < left; i++)
        residue[i] = ((volatile uint8_t *)top)[-1 - (ptrdiff_t)i];

    const size_t untouched = (uintptr_t)lowest - (uintptr_t)__heap_start;
    printf("%s: %zu bytes of RAM, %llu instructions\n", name,
           (size_t)((uintptr_t)__stack - (uintptr_t)__ram) - untouched, instructions);
    return left;
}
