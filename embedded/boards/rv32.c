#include "board.h"

#include <stdio.h>
#include <stdlib.h>

#define WITH_CSRS(code) ".option push; .option arch, +zicsr;" code "; .option pop"

__attribute__((aligned(4))) static void trap(void)
{
    puts("the CPU faulted");
    _Exit(EXIT_FAILURE);
}

__attribute__((constructor)) static void catch_traps(void)
{
    __asm__ volatile(WITH_CSRS("csrw mtvec, %0") : : "r"(trap));
}

/* In two halves, read again if the low one carried in between. */
static uint64_t retired(void)
{
    uint32_t high, low, again;
    do {
        __asm__ volatile(WITH_CSRS("csrr %0, minstreth; csrr %1, minstret; csrr %2, minstreth")
                         : "=r"(high), "=r"(low), "=r"(again));
    } while (high != again);
    return (uint64_t)high << 32 | low;
}

static uint64_t started;

void board_start_counting(void)
{
    started = retired();
}

uint64_t board_count(void)
{
    return retired() - started;
}

void board_spin(uint32_t turns)
{
    __asm__ volatile("1: addi %0, %0, -1; bnez %0, 1b" : "+r"(turns));
}

/* An image starts with its entry. */
void board_start_image(void)
{
    __asm__ volatile("jr %0" : : "r"(flash_image) : "memory");
    __builtin_unreachable();
}
