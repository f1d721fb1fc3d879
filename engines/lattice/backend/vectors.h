/* What the vector back ends share, in the compiler's own vectors of BACKEND_BYTES. portable.h says
 * what each function does. A block is 16 bytes of a vector. */
#ifndef LATTICE_VECTORS_H
#define LATTICE_VECTORS_H

#include "twiddles.h"

#define VECTOR_OF(type) type __attribute__((vector_size(BACKEND_BYTES), may_alias))
typedef VECTOR_OF(int16_t) v16;
typedef VECTOR_OF(int32_t) v32;
typedef VECTOR_OF(uint16_t) u16;
typedef VECTOR_OF(uint32_t) u32;
typedef VECTOR_OF(uint64_t) u64;
typedef VECTOR_OF(uint8_t) u8;

enum { LANES16 = BACKEND_BYTES / 2, LANES32 = BACKEND_BYTES / 4, PAIRED = LANES16 };

/* f(0), f(1) and so on, for each byte or each wider lane of a block, in every block. */
#if BACKEND_BYTES == 64
#define EACH_BLOCK(...) __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__
#elif BACKEND_BYTES == 32
#define EACH_BLOCK(...) __VA_ARGS__, __VA_ARGS__
#else
#define EACH_BLOCK(...) __VA_ARGS__
#endif
#define FOUR(f) f(0), f(1), f(2), f(3)

/* Each back end defines these four for the functions below. */

/* Byte i of each block is byte index[i] of that block, or zero if index[i] is 128. */
INLINE u8 shuffle_blocks(u8 value, u8 index);
/* The same, of the blocks that start every `stride` <= 16 bytes. No index is past the stride. */
INLINE u8 gather_blocks(const uint8_t *bytes, unsigned stride, u8 index);
/* Stores the first `stride` bytes of each block, end to end. */
INLINE void scatter_blocks(uint8_t *bytes, unsigned stride, u8 value);
/* Each even lane, plus the next lane times 2^bits. */
INLINE u32 join_pairs(v16 value, unsigned bits);

/* Hides a constant, or gcc makes a multiplication by it into a slower row of shifts and sums. */
#if defined(CT_CHECK_MSAN) || (BACKEND_BYTES == 64 && !defined(__AVX512F__))
/* MSan reports any secret in assembly, and SIMDe has no register. */
#define HIDE(vector) ((void)0)
#elif defined(__aarch64__)
#define HIDE(vector) __asm__("" : "+w"(vector))
#else
#define HIDE(vector) __asm__("" : "+v"(vector))
#endif

INLINE v16 all16(int value)
{
    v16 vector = (v16){0} + (int16_t)value;
    HIDE(vector);
    return vector;
}

INLINE v32 all32(int32_t value)
{
    v32 vector = (v32){0} + value;
    HIDE(vector);
    return vector;
}

#define PAIR_FROM(n) (0x00010000 + 0x00020002 * (n))
#if BACKEND_BYTES == 64
#define lane_numbers ((v16)(v32){SIXTEEN(PAIR_FROM)})
#elif BACKEND_BYTES == 32
#define lane_numbers ((v16){SIXTEEN(+)})
#else
#define lane_numbers ((v16){EIGHT(+)})
#endif

#define negative16(value) ((value) >> 15)
#define negative32(value) ((value) >> 31)
#define twiddle_half(part) ((v16)(part))

INLINE v16 difference16(v16 a, v16 b, v16 c, v16 d)
{
    return (v16)((u16)a * (u16)b - (u16)c * (u16)d);
}

INLINE v32 difference32(v32 a, v32 b, v32 c, v32 d)
{
    return (v32)((u32)a * (u32)b - (u32)c * (u32)d);
}

INLINE void store_swapped(int16_t *out, size_t first, v16 value)
{
    *(u32 *)(out + first) = (u32)value << 16 | (u32)value >> 16;
}

/* The bytes where field i of a block starts and ends, and its first bit in the former. */
#define FIRST_BYTE(i) (bits * (i) / 8)
#define LAST_BYTE(i) ((bits * (i) + bits - 1) / 8)
#define OFFSET(i) (bits * (i) % 8)

/* AVX2 cannot shift each 16-bit lane by its own count, so these multiply. */
INLINE v16 unpack16(const uint8_t *bytes, size_t first, unsigned bits)
{
#define BOTH_ENDS(i) FIRST_BYTE(i), LAST_BYTE(i)
#define START(i) FIRST_BYTE(i), FIRST_BYTE(i)
#define REST(i) FIRST_BYTE(i) + 1, LAST_BYTE(i)
#define TO_THE_TOP(i) (uint16_t)(1U << ((16 - bits - OFFSET(i)) & 15))
#define PAST_A_BYTE(i) (uint16_t)(1U << (8 - OFFSET(i)))
    bytes += first / 8 * bits;
    if (bits != 11 && bits != 13) {
        const u16 fields = (u16)gather_blocks(bytes, bits, (u8){EACH_BLOCK(EIGHT(BOTH_ENDS))});
        return (v16)(fields * (u16){EACH_BLOCK(EIGHT(TO_THE_TOP))} >> (16 - bits));
    }
    /* Some of these span three bytes. */
    const u16 start = (u16)gather_blocks(bytes, bits, (u8){EACH_BLOCK(EIGHT(START))}) >> 8;
    const u16 rest = (u16)gather_blocks(bytes, bits, (u8){EACH_BLOCK(EIGHT(REST))});
    const u16 scale = {EACH_BLOCK(EIGHT(PAST_A_BYTE))};
    return (v16)((start * scale >> 8 | rest * scale) & (uint16_t)((1U << bits) - 1));
}

/* `bits` is even, and no field spans four bytes. */
INLINE v32 unpack32(const uint8_t *bytes, size_t first, unsigned bits)
{
#define WINDOW(i) FIRST_BYTE(i), FIRST_BYTE(i) + 1, LAST_BYTE(i), LAST_BYTE(i)
    const u32 fields = (u32)gather_blocks(bytes + first / 4 * (bits / 2), bits / 2,
                                          (u8){EACH_BLOCK(FOUR(WINDOW))});
    return (v32)(fields >> (u32){EACH_BLOCK(FOUR(OFFSET))} & ((1U << bits) - 1));
}

INLINE void pack32(uint8_t *bytes, size_t first, v32 value, unsigned bits)
{
    /* Each half of a block gets two fields. The second half may start in the middle of a byte. */
    const unsigned whole = 2 * bits / 8, spare = 2 * bits % 8;
    u64 halves = ((u64)value & UINT32_MAX) | (u64)value >> 32 << bits;
#define LOW_HALF(i) (uint8_t)((i) < whole + 1 ? (i) : 128)
#define HIGH_HALF(i) (uint8_t)((i) + 1 > whole && (i) < whole + 8 ? 8 + (i)-whole : 128)
#define BOTH_HALVES(i) (uint8_t)((i) + 1 > whole ? HIGH_HALF(i) : (i))
    u8 joined;
    if (spare == 0) {
        joined = shuffle_blocks((u8)halves, (u8){EACH_BLOCK(SIXTEEN(BOTH_HALVES))});
    } else {
        halves <<= (u64){EACH_BLOCK(0, spare)};
        joined = shuffle_blocks((u8)halves, (u8){EACH_BLOCK(SIXTEEN(LOW_HALF))}) |
                 shuffle_blocks((u8)halves, (u8){EACH_BLOCK(SIXTEEN(HIGH_HALF))});
    }
    scatter_blocks(bytes + first / 4 * (bits / 2), bits / 2, joined);
}

INLINE void pack16(uint8_t *bytes, size_t first, v16 value, unsigned bits)
{
    pack32(bytes, first / 2, (v32)join_pairs(value, bits), 2 * bits);
}

#endif
