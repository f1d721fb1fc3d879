/* The arithmetic that AVX2 and AVX-512 share. Their type is `reg`. X86(operation) names their
 * intrinsics on lanes, and WHOLE(operation) those on a whole register. */
#ifndef CROSS_X86_H
#define CROSS_X86_H

#include "hash/compiler.h"

INLINE reg load(const void *from)
{
    return WHOLE(loadu)(from);
}

INLINE void store(void *to, reg value)
{
    WHOLE(storeu)(to, value);
}

/* Any 16-bit x to below 2 * 127. With 516 = floor(2^16 / 127), the quotient is low by at most 1. */
INLINE reg f127_shrink(reg x)
{
    const reg quotient = X86(mulhi_epu16)(x, X86(set1_epi16)(516));
    return X86(sub_epi16)(x, X86(mullo_epi16)(quotient, X86(set1_epi16)(127)));
}

/* Bytes below 2 * 127 to reduced ones: where the subtraction wraps, it is not the minimum. */
INLINE reg f127_finish(reg x)
{
    return X86(min_epu8)(x, X86(sub_epi8)(x, X86(set1_epi8)(127)));
}

/* Each back end defines it, for any x below 2^14. */
INLINE reg f509_reduce(reg x);

INLINE void subtract_narrow(uint8_t *out, const uint8_t *a, const uint8_t *b, size_t count,
                            unsigned q)
{
    for (size_t i = 0; i < count; i += sizeof(reg)) {
        /* A negative difference wraps to 130 or more, and adding q wraps it back. */
        const reg raw = X86(sub_epi8)(load(a + i), load(b + i));
        store(out + i, X86(min_epu8)(raw, X86(add_epi8)(raw, X86(set1_epi8)((char)q))));
    }
}

/* A product is at most 126^2 = 15,876. */
INLINE void f127_multiply(uint8_t *out, const uint8_t *a, const uint8_t *b, size_t count)
{
    const reg even_bytes = X86(set1_epi16)(0xff);
    for (size_t i = 0; i < count; i += sizeof(reg)) {
        const reg x = load(a + i);
        const reg y = load(b + i);
        const reg even = f127_shrink(X86(maddubs_epi16)(x, WHOLE(and)(even_bytes, y)));
        const reg odd = f127_shrink(X86(maddubs_epi16)(x, WHOLE(andnot)(even_bytes, y)));
        store(out + i, f127_finish(WHOLE(or)(even, X86(slli_epi16)(odd, 8))));
    }
}

/* A sum is at most 126 + 126^2 = 16,002. */
INLINE void f127_multiply_add(uint8_t *out, const uint8_t *base, unsigned scalar, const uint8_t *a,
                              size_t count)
{
    const reg weights = X86(set1_epi16)((short)(1 | scalar << 8));
    for (size_t i = 0; i < count; i += sizeof(reg)) {
        const reg x = load(base + i);
        const reg y = load(a + i);
        const reg low = f127_shrink(X86(maddubs_epi16)(X86(unpacklo_epi8)(x, y), weights));
        const reg high = f127_shrink(X86(maddubs_epi16)(X86(unpackhi_epi8)(x, y), weights));
        store(out + i, f127_finish(X86(packus_epi16)(low, high)));
    }
}

/* a b - 509 (a b >> 9) for a, b < 512, which is at most 511 + 3 * 510 = 2,041. */
INLINE reg f509_multiply_lazily(reg a, reg b)
{
    const reg quotient = X86(mulhi_epu16)(X86(slli_epi16)(a, 7), b);
    return X86(sub_epi16)(X86(mullo_epi16)(a, b), X86(mullo_epi16)(quotient, X86(set1_epi16)(509)));
}

INLINE void f509_multiply(uint16_t *out, const uint16_t *a, const uint16_t *b, size_t count)
{
    for (size_t i = 0; i < count; i += sizeof(reg) / 2)
        store(out + i, f509_reduce(f509_multiply_lazily(load(a + i), load(b + i))));
}

INLINE void f509_multiply_add(uint16_t *out, const uint16_t *base, unsigned scalar,
                              const uint16_t *a, size_t count)
{
    const reg factor = X86(set1_epi16)((short)scalar);
    for (size_t i = 0; i < count; i += sizeof(reg) / 2) {
        const reg product = f509_multiply_lazily(factor, load(a + i));
        store(out + i, f509_reduce(X86(add_epi16)(product, load(base + i))));
    }
}

#endif
