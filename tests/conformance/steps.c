#include "steps.h"

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <ucontext.h>

static volatile sig_atomic_t running;
static volatile unsigned long steps;

#ifdef __x86_64__
enum { TRAP_FLAG = 0x100 };
extern const char __executable_start[], __etext[];

/* While the trap flag is set, the CPU raises SIGTRAP after each instruction. */
static void on_trap(int signal_number, siginfo_t *info, void *context)
{
    static greg_t last;
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    const greg_t next = registers[REG_RIP];
    (void)signal_number;
    (void)info;
    /* A `rep` instruction traps again and again, at one address. It counts once. */
    steps += next != last && next >= (greg_t)__executable_start && next < (greg_t)__etext;
    last = next;
    registers[REG_EFL] = (registers[REG_EFL] & ~TRAP_FLAG) | (running ? TRAP_FLAG : 0);
}
#endif

void steps_start(void)
{
    steps = 0;
    running = true;
#ifdef __x86_64__
    const struct sigaction action = {.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO};
    if (sigaction(SIGTRAP, &action, NULL) == 0)
        (void)raise(SIGTRAP);
#endif
}

unsigned long steps_stop(void)
{
    running = false;
    return steps;
}
