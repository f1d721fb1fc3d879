#ifndef HASH_TRUTH_TABLES_H
#define HASH_TRUTH_TABLES_H

/* Truth tables for vpternlogq, whose three inputs stand for these bit patterns. */
enum { A = 0xf0, B = 0xcc, C = 0xaa, PARITY_TABLE = A ^ B ^ C, CHI_TABLE = A ^ (~B & C) };

/* Zen 5 runs vpternlog at half the rate of xor, and pays for the copy that it often needs. Intel
 * runs the two alike. An emulation of the instructions takes Intel's way, which tests that too. */
#if defined(__AVX512F__)
#define FEW_TERNARIES __builtin_cpu_is("amd")
#else
#define FEW_TERNARIES 0
#endif

/* gcc would move each result to its first use, and run out of registers. */
#if defined(__AVX512F__) && !defined(__clang__)
#define COMPUTE_HERE(value) __asm__ volatile("" : "+v"(value))
#else
#define COMPUTE_HERE(value) ((void)0)
#endif

#endif
