/* Words of 32 bits, multiplied in radix 16 (Chen, Güneysu, Krausz and Thoma). That takes constant
 * time only if the CPU's multiplier does.
 *
 * Every back end has these names. A `word` is a run of an element's bits, and a `limb` is what the
 * CPU multiplies at once. */
#include "hash/compiler.h"

typedef uint32_t word, limb;

/* Rotations that are summed at once, a power of two. Each takes an element's memory. */
enum { ROTATIONS = 2 };
/* Whether the back end has bits_as_bytes, which makes powers quicker. */
#define HAS_BYTE_VECTORS 0

INLINE word broadcast(uint32_t value)
{
    return value;
}

/* All ones in each 32 bits where they are equal. Both are below 2^31. */
INLINE word equal(word a, word b)
{
    return (word)((int32_t)((a ^ b) - 1) >> 31);
}

/* 0 or 1: a subtraction and a multiply-add then choose, where a mask takes three steps. */
typedef uint32_t choice;

INLINE choice choice_of(uint32_t bit)
{
    return bit;
}

INLINE word choose(choice second, word a, word b)
{
    return a + (b - a) * second;
}

/* The word that starts a secret number of bits into `low`, and goes on in `high`. */
typedef uint32_t offset;

INLINE offset offset_of(uint32_t bits)
{
    return bits;
}

INLINE word window(offset bits, word low, word high)
{
    return low >> bits | high << 1 << (31 - bits);
}

INLINE uint32_t swap_bits(uint32_t bits, uint32_t mask, unsigned distance)
{
    const uint32_t differing = (bits ^ bits >> distance) & mask;
    return bits ^ differing ^ differing << distance;
}

/* Limbs keep coefficient 8i + k at bit 4k + i, which rotates the five bits of its index by two. */
#define HAS_LIMB_FORM 1

INLINE limb to_limb(word bits)
{
    bits = swap_bits(swap_bits(bits, 0x00aa00aa, 7), 0x0000cccc, 14);
    return swap_bits(swap_bits(bits, 0x00f000f0, 4), 0x0000ff00, 8);
}

INLINE word from_limb(limb bits)
{
    bits = swap_bits(swap_bits(bits, 0x0000ff00, 8), 0x00f000f0, 4);
    return swap_bits(swap_bits(bits, 0x0000cccc, 14), 0x00aa00aa, 7);
}

/* Each byte is spread over the low bits of eight nibbles. The integer product of two has sums of
 * at most k + 1 in nibble k of its low half, and 7 - k in that of its high half. So one byte of b
 * adds at most 8 to a nibble that held at most 1, and nothing carries. */
static NOINLINE uint64_t wide_product(limb a, limb b)
{
    uint32_t low_bits = 0x11111111, sums[8] = {0};
    __asm__("" : "+r"(low_bits)); /* In a register, it leaves an operand free to be shifted. */
    UNROLL
    for (unsigned j = 0; j < 4; j++) {
        UNROLL
        for (unsigned i = 0; i < 4; i++) {
            const uint64_t sum = (uint64_t)(a >> i & low_bits) * (b >> j & low_bits) +
                                 (sums[i + j] | (uint64_t)sums[i + j + 1] << 32);
            sums[i + j] = (uint32_t)sum & low_bits;
            sums[i + j + 1] = (uint32_t)(sum >> 32);
        }
    }
    const uint32_t high = sums[4] | sums[5] << 1 | sums[6] << 2 | (sums[7] & low_bits) << 3;
    return (uint64_t)high << 32 | (sums[0] | sums[1] << 1 | sums[2] << 2 | sums[3] << 3);
}

/* Inlined, one product's sums would push the next's out of the registers. */
INLINE void multiply_limbs(limb product[2], limb a, limb b)
{
    const uint64_t both = wide_product(a, b);
    product[0] = (limb)both;
    product[1] = (limb)(both >> 32);
}
