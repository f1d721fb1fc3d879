/* The arithmetic rows of the paper's Table 1, at its sizes, on one back end's kernels. */
#ifndef BENCH_CROSS_KERNEL_CALLS_H
#define BENCH_CROSS_KERNEL_CALLS_H

#include "kernel_sizes.h"

enum { KERNEL_CALLS = 4 };

/* Kernels take the same time on any input, so zeros serve. */
typedef struct kernel_operands {
    _Alignas(ALIGNMENT) uint8_t matrix[1 << 16];
    _Alignas(ALIGNMENT) uint16_t in[CAPACITY(251)];
    _Alignas(ALIGNMENT) uint16_t out[CAPACITY(251)];
} kernel_operands;

typedef struct kernel_call {
    const char *name;
    bool (*run)(void *operands);
} kernel_call;

#endif
