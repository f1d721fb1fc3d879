/* Small helpers that hide the compiler and the byte order. */
#ifndef HASH_COMPILER_H
#define HASH_COMPILER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(__GNUC__)
/* Kernels take their sizes as arguments, and are fast only once those have become constants. */
#define INLINE static inline __attribute__((always_inline, unused))
#define NOINLINE __attribute__((noinline))
#define UNROLL _Pragma("GCC unroll 8")
#define UNROLL_FULLY _Pragma("GCC unroll 64")
#define KEEP_LOOP _Pragma("GCC unroll 1")
#define PREFETCH(address) __builtin_prefetch(address)
#define COMPILER_BARRIER() __asm__ volatile("" ::: "memory")
#else
#define INLINE static inline
#define NOINLINE
#define UNROLL
#define UNROLL_FULLY
#define KEEP_LOOP
#define PREFETCH(address) ((void)(address))
#define COMPILER_BARRIER() ((void)0)
#endif

/* Where a build has one set, as for crosstls/fixed.h, the first of these stands for the second. */
#ifdef ENGINE_SET
#include "crosstls/fixed.h"
#define FIXED_OR(constant, otherwise) (constant)
#else
#define FIXED_OR(constant, otherwise) (otherwise)
#endif

#define CONCAT_EXPANDED(a, b) a##b
#define CONCAT(a, b) CONCAT_EXPANDED(a, b)
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
/* clang-format off */
#define CEIL_DIV(value, step) (((value) + (step) - 1) / (step))
/* clang-format on */
#define ROUND_UP(value, step) (CEIL_DIV(value, step) * (step))

/* Initialisers: f(0), f(1) and so on. */
#define EIGHT(f) f(0), f(1), f(2), f(3), f(4), f(5), f(6), f(7)
#define SIXTEEN(f) EIGHT(f), f(8), f(9), f(10), f(11), f(12), f(13), f(14), f(15)

/* The alignment of every allocation: a cache line, which also suits every vector type. */
enum { ALIGNMENT = 64 };

/* Hides a secret's range from the compiler, which could otherwise branch on it. CBMC cannot follow
 * assembly, and MemorySanitizer reports any secret that it touches. */
INLINE int32_t ct_opaque(int32_t value)
{
#if defined(__GNUC__) && !defined(__CPROVER__) && !defined(CT_CHECK_MSAN)
    __asm__("" : "+r"(value));
    return value;
#else
    const volatile int32_t copy = value;
    return copy;
#endif
}

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
INLINE uint64_t load_le64(const uint8_t *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

INLINE void store_le64(uint8_t *bytes, uint64_t word)
{
    memcpy(bytes, &word, sizeof word);
}
#else
INLINE uint64_t load_le64(const uint8_t *bytes)
{
    uint64_t word = 0;
    for (unsigned i = 0; i < 8; i++)
        word |= (uint64_t)bytes[i] << (8 * i);
    return word;
}

INLINE void store_le64(uint8_t *bytes, uint64_t word)
{
    for (unsigned i = 0; i < 8; i++)
        bytes[i] = (uint8_t)(word >> (8 * i));
}
#endif

/* Compilers make one move, and at most one swap, of each of these. */
INLINE uint32_t load_le32(const uint8_t *bytes)
{
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

INLINE uint32_t load_be32(const uint8_t *bytes)
{
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

INLINE uint64_t load_be64(const uint8_t *bytes)
{
    return (uint64_t)load_be32(bytes) << 32 | load_be32(bytes + 4);
}

INLINE void store_be32(uint8_t *bytes, uint32_t word)
{
    const uint8_t swapped[] = {(uint8_t)(word >> 24), (uint8_t)(word >> 16), (uint8_t)(word >> 8),
                               (uint8_t)word};
    memcpy(bytes, swapped, sizeof swapped);
}

INLINE void store_be64(uint8_t *bytes, uint64_t word)
{
    store_be32(bytes, (uint32_t)(word >> 32));
    store_be32(bytes + 4, (uint32_t)word);
}

#endif
