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

#endif
