/* Which instructions this CPU runs, in the groups that the code here and in the engines uses. */
#ifndef HASH_CPU_H
#define HASH_CPU_H

#include <stdbool.h>

enum {
    CPU_AVX2 = 1 << 0,         /* with BMI1, BMI2, POPCNT and PCLMULQDQ */
    CPU_AVX512 = 1 << 1,       /* F and VL */
    CPU_AVX512_BYTES = 1 << 2, /* BW, VBMI, VBMI2, VNNI and VPCLMULQDQ */
    CPU_NEON = 1 << 3,
    CPU_NEON_SHA3 = 1 << 4,
    CPU_SHA_NI = 1 << 5, /* with SSE4.1 */
    CPU_NEON_SHA256 = 1 << 6,
    CPU_NEON_SHA512 = 1 << 7,
};

/* Whether the CPU and the operating system support every group in `features`. */
bool cthash_cpu_has(unsigned features);

#endif
