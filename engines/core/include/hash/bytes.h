/* Copying, clearing and adding bytes where it is done for every hash. A microcontroller's libc
 * usually moves one byte at a time, so a fast firmware has loops of its own. */
#ifndef HASH_BYTES_H
#define HASH_BYTES_H

#include "hash/compiler.h"

#ifdef ENGINE_SET
#ifdef __riscv
typedef uint32_t loose_word __attribute__((may_alias));
#else
typedef uint32_t loose_word __attribute__((may_alias, aligned(1)));
#endif

/* Does `statement` on words while it can, and then on bytes. The barriers keep the compiler from
 * making the loops a call of libc again. */
#define IN_WORDS(to, from, length, statement)                                                      \
    do {                                                                                           \
        uint8_t *out = (to), *const end = out + (length);                                          \
        const uint8_t *in = (from);                                                                \
        if (ENGINE_FAST && ((uintptr_t)out | (uintptr_t)in) % _Alignof(loose_word) == 0) {         \
            for (uint8_t *const stop = end - (length) % 8; out != stop; out += 8, in += 8) {       \
                statement(((loose_word *)out)[0], ((const loose_word *)in)[0]);                    \
                statement(((loose_word *)out)[1], ((const loose_word *)in)[1]);                    \
                COMPILER_BARRIER();                                                                \
            }                                                                                      \
        }                                                                                          \
        for (; out != end; out++, in++) {                                                          \
            statement(*out, *in);                                                                  \
            COMPILER_BARRIER();                                                                    \
        }                                                                                          \
    } while (0)
#define COPY_ONE(out, in) ((out) = (in))
#define CLEAR_ONE(out, in) ((out) = 0)
#define XOR_ONE(out, in) ((out) ^= (in))

static inline void xor_bytes(uint8_t *to, const uint8_t *from, size_t length)
{
    IN_WORDS(to, from, length, XOR_ONE);
}
#else
INLINE void xor_bytes(uint8_t *to, const uint8_t *from, size_t length)
{
    for (size_t i = 0; i < length; i++)
        to[i] ^= from[i];
}
#endif

#if defined(ENGINE_SET) && ENGINE_FAST
static inline void copy_bytes(void *to, const void *from, size_t length)
{
    IN_WORDS(to, from, length, COPY_ONE);
}

static inline void clear_bytes(void *to, size_t length)
{
    IN_WORDS(to, to, length, CLEAR_ONE);
}
#else
#define copy_bytes memcpy
#define clear_bytes(to, length) memset(to, 0, length)
#endif

#endif
