/* The room that kernels need around a vector. */
#ifndef CROSS_KERNEL_SIZES_H
#define CROSS_KERNEL_SIZES_H

#include "hash/compiler.h"

/* Kernels work on whole registers. They may read and overwrite all of a vector's CAPACITY, and
 * KERNEL_SLACK bytes past a packed one. What they read there does not
 * affect the result. */
#define KERNEL_SLACK 32
#define MAX_MATRIX_ROWS 160
#define MAX_MATRIX_COLUMNS 128

#define PADDED(count) ROUND_UP((size_t)(count), KERNEL_SLACK)
#define CAPACITY(count) (PADDED(count) + KERNEL_SLACK)

#endif
