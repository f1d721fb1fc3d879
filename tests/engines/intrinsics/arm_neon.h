/* NEON in terms of x86's instructions, for Valgrind on an x86 machine.
 *
 * SIMDe supplies most of them. Those that version 0.7.4 lacks are made of others. */
#ifndef ENGINE_TESTS_ARM_NEON_H
#define ENGINE_TESTS_ARM_NEON_H

#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/arm/neon.h>

#undef vrax1q_u64
#undef vshrn_high_n_u16
#undef vshrn_high_n_u32
#define vrax1q_u64(a, b) veorq_u64(a, vorrq_u64(vshlq_n_u64(b, 1), vshrq_n_u64(b, 63)))
#define vshrn_high_n_u16(low, high, n) vcombine_u8(low, vshrn_n_u16(high, n))
#define vshrn_high_n_u32(low, high, n) vcombine_u16(low, vshrn_n_u32(high, n))

/* SIMDe branches on each count of this shift, and the instruction does not. Ours are not negative.
 */
static inline uint8x16_t emulated_shift(uint8x16_t value, int8x16_t counts)
{
    static const uint8_t powers[16] = {1, 2, 4, 8, 16, 32, 64, 128};
    return vmulq_u8(value, vqtbl1q_u8(vld1q_u8(powers), vreinterpretq_u8_s8(counts)));
}
#undef vshlq_u8
#define vshlq_u8 emulated_shift

/* SIMDe branches to saturate these, which only the square of the least value needs. */
typedef int32_t emulated_wide16 __attribute__((vector_size(32)));
typedef int64_t emulated_wide32 __attribute__((vector_size(32)));
typedef int16_t emulated_16 __attribute__((vector_size(16)));
typedef int32_t emulated_32 __attribute__((vector_size(16)));
#define EMULATED_WIDE(bits, value)                                                                 \
    __builtin_convertvector((emulated_##bits)(value), emulated_wide##bits)
#define DOUBLED_HIGH(bits, a, b, half)                                                             \
    __builtin_convertvector(                                                                       \
        (EMULATED_WIDE(bits, a) * EMULATED_WIDE(bits, b) + (half)) >> ((bits)-1), emulated_##bits)
#undef vqdmulhq_s16
#undef vqdmulhq_s32
#undef vqrdmulhq_s16
#define vqdmulhq_s16(a, b) ((int16x8_t)DOUBLED_HIGH(16, a, b, 0))
#define vqdmulhq_s32(a, b) ((int32x4_t)DOUBLED_HIGH(32, a, b, 0))
#define vqrdmulhq_s16(a, b) ((int16x8_t)DOUBLED_HIGH(16, a, b, 1 << 14))

#endif
