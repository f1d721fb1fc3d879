/* The 1-cover-free family: a 256-bit message is the rank of a half of the components, in
 * colexicographic order (Cover's enumerative coding). Messages are public. */
#include "internal.h"

/* 32-bit limbs, lowest first. A binomial has at most 257 bits, and a factor 9 more. */
enum { LIMBS = 9 };

static bool is_less(const uint32_t *one, const uint32_t *other, unsigned limbs)
{
    while (--limbs > 0 && one[limbs] == other[limbs]) {
    }
    return one[limbs] < other[limbs];
}

static void subtract(uint32_t *from, const uint32_t *amount, unsigned limbs)
{
    uint64_t borrow = 0;
    for (unsigned i = 0; i < limbs; i++) {
        const uint64_t difference = (uint64_t)from[i] - amount[i] - borrow;
        from[i] = (uint32_t)difference;
        borrow = difference >> 63;
    }
}

/* The quotient is whole, and fits in the limbs that the number has. */
static void scale(uint32_t *number, unsigned limbs, unsigned factor, unsigned divisor)
{
    uint64_t carry = 0;
    for (unsigned i = 0; i < limbs; i++) {
        carry += (uint64_t)number[i] * factor;
        number[i] = (uint32_t)carry;
        carry >>= 32;
    }
    for (unsigned i = limbs; i-- > 0;) {
        carry = carry << 32 | number[i];
        number[i] = (uint32_t)(carry / divisor);
        carry %= divisor;
    }
}

void k2sn_subset(bool chosen[K2SN_COMPONENTS], const uint8_t digest[K2SN_DIGEST_BYTES])
{
    /* How many subsets leave out component n: n choose `left`. At first, 261 choose 131. */
    uint32_t without[LIMBS] = {0x894e5bbc, 0xaef79f09, 0x94e0cc88, 0x63e05065, 0xbcca5e7c,
                               0xe2f0a975, 0xa6a5ec3e, 0x936d4faa, 0x00000001};
    uint32_t rank[LIMBS] = {0};
    unsigned limbs = LIMBS;
    unsigned left = K2SN_CHOSEN;

    for (unsigned i = 0; i < K2SN_DIGEST_BYTES; i++)
        rank[i / 4] |= (uint32_t)digest[K2SN_DIGEST_BYTES - 1 - i] << 8 * (i % 4);
    for (unsigned n = K2SN_COMPONENTS - 1; n > 0; n--) {
        chosen[n] = !is_less(rank, without, limbs);
        if (chosen[n])
            subtract(rank, without, limbs);
        scale(without, limbs, chosen[n] ? left : n - left, n);
        left -= chosen[n];
        if (limbs > 1 && (rank[limbs - 1] | without[limbs - 1]) == 0)
            limbs--;
    }
    chosen[0] = left != 0;
}
