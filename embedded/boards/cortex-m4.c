/* QEMU has no cycle counter for this CPU. Under -icount an instruction takes a nanosecond, so the
 * board's 25 MHz timer ticks once in 40 of them, and wraps after 171 billion. */
#include "board.h"

#include <stdio.h>
#include <stdlib.h>

enum { INSTRUCTIONS_PER_TICK = 40 };

typedef struct timer {
    uint32_t control, value, reload;
} timer;

#define TIMER ((volatile timer *)0x40000000)
#define VECTOR_TABLE_OFFSET (*(volatile uint32_t *)0xe000ed08)

/* picolibc puts this in the vector table. */
void arm_hardfault_isr(void)
{
    puts("the CPU faulted");
    _Exit(EXIT_FAILURE);
}

void board_start_counting(void)
{
    TIMER->control = 0;
    TIMER->reload = UINT32_MAX;
    TIMER->value = UINT32_MAX;
    TIMER->control = 1;
}

uint64_t board_count(void)
{
    /* Readings 7 instructions apart meet every phase of a tick once, so their sum is exact. */
    uint32_t low = 0, high = 0, left = INSTRUCTIONS_PER_TICK, ticks;
    __asm__ volatile("1: ldr %3, [%4]; mvns %3, %3; adds %0, %3; adc %1, %1, #0; nop;"
                     "subs %2, #1; bne 1b"
                     : "+l"(low), "+l"(high), "+l"(left), "=&l"(ticks)
                     : "l"(&TIMER->value)
                     : "cc", "memory");
    return (uint64_t)high << 32 | low;
}

void board_spin(uint32_t turns)
{
    __asm__ volatile("1: subs %0, #1; bne 1b" : "+r"(turns) : : "cc");
}

/* An image starts with its vector table: the top of its stack, then its entry. */
void board_start_image(void)
{
    const uint32_t *vectors = (const uint32_t *)flash_image;
    VECTOR_TABLE_OFFSET = (uint32_t)vectors;
    __asm__ volatile("dsb; msr msp, %0; bx %1" : : "r"(vectors[0]), "r"(vectors[1]) : "memory");
    __builtin_unreachable();
}
