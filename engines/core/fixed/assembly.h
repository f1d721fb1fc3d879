/* Which CPUs have assembly. Any other takes twins.c, and so does -DENGINE_NO_ASSEMBLY. */
#ifndef FIXED_ASSEMBLY_H
#define FIXED_ASSEMBLY_H

#ifndef ENGINE_NO_ASSEMBLY
/* The Cortex-M3, M4, M7, M33 and their kin. */
#if defined(__thumb2__) && defined(__ARM_FEATURE_UNALIGNED) && !defined(__ARMEB__)
#define ASSEMBLY_THUMB2 1
#elif defined(__riscv) && __riscv_xlen == 32 && !defined(__riscv_32e)
#define ASSEMBLY_RV32 1
#endif
#endif

#if defined(__ASSEMBLER__) && defined(__linux__)
/* clang-format off */
.section .note.GNU-stack, "", %progbits
/* clang-format on */
#endif

#endif
