/* Simulated power traces of real machine code, on x86-64 Linux. The CPU traps after each
 * instruction, and a sample is the Hamming weight of the registers that it changed. */
#ifndef SLHDSA_TESTS_TRACER_H
#define SLHDSA_TESTS_TRACER_H

#include <stddef.h>
#include <stdint.h>

enum { MAX_SAMPLES = 1 << 17 };

/* Calls the function, and records until it first puts one of the `published` words in a register,
 * which it must. Returns the number of samples. */
size_t record_trace(uint16_t samples[MAX_SAMPLES], void (*function)(void),
                    const uint64_t *published, size_t count);

#endif
