#define _GNU_SOURCE
#include "tracer.h"

#include <cpuid.h>
#include <signal.h>
#include <stdbool.h>
#include <ucontext.h>

#include "../engines/check.h"

enum { TRAP_FLAG = 0x100, GENERAL = REG_RSP, VECTORS = 32, VECTOR_WORDS = 8 };
/* The layout of XSAVE, in which the kernel hands over the vector registers. */
enum { XMM_AT = 160, PRESENT_AT = 512, SSE = 1, YMM_HIGH = 2, ZMM_HIGH = 6, ZMM_MORE = 7 };

typedef struct registers {
    uint64_t words[GENERAL + VECTORS][VECTOR_WORDS];
} registers;

static struct {
    uint16_t *samples;
    size_t length;
    const uint64_t *published;
    size_t published_count;
    bool started, ended;
    registers before;
    unsigned offsets[ZMM_MORE + 1];
} trace;

/* A part that is all zeros may be left out. */
static void read_part(registers *to, const uint8_t *saved, unsigned part, size_t first_register,
                      size_t first_word, size_t words)
{
    for (size_t i = 0; saved[PRESENT_AT] >> part & 1 && i < 16; i++)
        memcpy(&to->words[GENERAL + first_register + i][first_word],
               saved + trace.offsets[part] + 8 * words * i, 8 * words);
}

static void on_step(int signal, siginfo_t *info, void *argument)
{
    (void)signal, (void)info;
    mcontext_t *context = &((ucontext_t *)argument)->uc_mcontext;
    const uint8_t *saved = (const uint8_t *)context->fpregs;
    registers now = {0};
    for (size_t i = 0; i < GENERAL; i++)
        now.words[i][0] = (uint64_t)context->gregs[i];
    read_part(&now, saved, SSE, 0, 0, 2);
    read_part(&now, saved, YMM_HIGH, 0, 2, 2);
    read_part(&now, saved, ZMM_HIGH, 0, 4, 4);
    read_part(&now, saved, ZMM_MORE, 16, 0, 8);

    int weight = 0;
    for (size_t i = 0; trace.started && i < GENERAL + VECTORS; i++) {
        uint64_t changed = 0;
        for (size_t j = 0; j < VECTOR_WORDS; j++)
            changed |= now.words[i][j] ^ trace.before.words[i][j];
        for (size_t j = 0; changed != 0 && j < VECTOR_WORDS; j++) {
            weight += __builtin_popcountll(now.words[i][j]);
            for (size_t k = 0; k < trace.published_count; k++)
                trace.ended |= now.words[i][j] == trace.published[k];
        }
    }
    trace.before = now;
    trace.started = true;
    if (trace.ended || trace.length == MAX_SAMPLES) {
        context->gregs[REG_EFL] &= ~TRAP_FLAG;
    } else {
        context->gregs[REG_EFL] |= TRAP_FLAG;
        trace.samples[trace.length++] = (uint16_t)weight;
    }
}

size_t record_trace(uint16_t samples[MAX_SAMPLES], void (*function)(void),
                    const uint64_t *published, size_t count)
{
    for (unsigned part = YMM_HIGH, size, unused; trace.offsets[SSE] == 0 && part <= ZMM_MORE;
         part++)
        CHECK(__get_cpuid_count(0xd, part, &size, &trace.offsets[part], &unused, &unused));
    trace.offsets[SSE] = XMM_AT;
    trace.samples = samples;
    trace.published = published;
    trace.published_count = count;
    trace.length = 0;
    trace.started = trace.ended = false;
    const struct sigaction action = {.sa_sigaction = on_step, .sa_flags = SA_SIGINFO};
    CHECK(sigaction(SIGTRAP, &action, NULL) == 0);
    __asm__ volatile("int3" ::: "memory");
    function();
    __asm__ volatile("" ::: "memory");
    CHECK(trace.ended);
    return trace.length;
}
