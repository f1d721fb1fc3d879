/* SHA-256 with the instructions of ARMv8. */
#include <arm_neon.h>

#include "quad.h"

#define NAME(function) function##_armv8
#define pack(...) (__VA_ARGS__)
#define unpack(it) (it)

INLINE stream four_rounds(stream it, quad input)
{
    return (stream){
        (quad)vsha256hq_u32((uint32x4_t)it.first, (uint32x4_t)it.second, (uint32x4_t)input),
        (quad)vsha256h2q_u32((uint32x4_t)it.second, (uint32x4_t)it.first, (uint32x4_t)input)};
}

INLINE quad next_words(quad oldest, quad older, quad newer, quad newest)
{
    return (quad)vsha256su1q_u32(vsha256su0q_u32((uint32x4_t)oldest, (uint32x4_t)older),
                                 (uint32x4_t)newer, (uint32x4_t)newest);
}

INLINE quad pick(quad from, quad_bytes indices)
{
    return (quad)vqtbl1q_u8((uint8x16_t)from, (uint8x16_t)indices);
}

INLINE quad zip32(quad a, quad b, bool high)
{
    return (quad)(high ? vzip2q_u32((uint32x4_t)a, (uint32x4_t)b)
                       : vzip1q_u32((uint32x4_t)a, (uint32x4_t)b));
}

INLINE quad zip64(quad a, quad b, bool high)
{
    return (quad)(high ? vzip2q_u64((uint64x2_t)a, (uint64x2_t)b)
                       : vzip1q_u64((uint64x2_t)a, (uint64x2_t)b));
}

#include "streams.h"
