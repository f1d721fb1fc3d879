/* The room that kernels need around a vector. */
#ifndef CROSS_KERNEL_SIZES_H
#define CROSS_KERNEL_SIZES_H

#include "hash/compiler.h"

/* Kernels work on whole blocks of up to 32 elements. They may read and overwrite KERNEL_SLACK
 * elements past a vector's end, and as many bytes past a packed one. What they read there does not
 * affect the result. */
#define KERNEL_SLACK 32
#define MAX_MATRIX_ROWS 160

#define PADDED(count) ROUND_UP((size_t)(count), KERNEL_SLACK)
#define CAPACITY(count) (PADDED(count) + KERNEL_SLACK)

#endif
