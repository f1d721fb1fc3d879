/* What the sources share: masks, the field, and the layout of a secret key. */
#ifndef MCELIECE_INTERNAL_H
#define MCELIECE_INTERNAL_H

#include "hash/secrets.h"
#include "hash/sponge.h"
#include "mceliece.h"

/* More than a receiver's deepest chain of calls. A firmware counts every byte. */
enum { RECEIVER_STACK_BYTES = FIXED_OR(1792, 8192) };

/* Masks are all ones or all zeros. The barrier keeps a compiler from making a branch of one. */
INLINE uint32_t mask_of(uint32_t low_bit)
{
    uint32_t mask = 0 - (low_bit & 1);
    __asm__("" : "+r"(mask));
    return mask;
}

INLINE uint32_t zero_mask(uint32_t value)
{
    return mask_of(~(value | (0 - value)) >> 31);
}

INLINE uint32_t blend(uint32_t mask, uint32_t if_set, uint32_t if_clear)
{
    return if_clear ^ (mask & (if_set ^ if_clear));
}

INLINE uint32_t parity(uint32_t word)
{
    for (unsigned shift = 16; shift > 0; shift /= 2)
        word ^= word >> shift;
    return word & 1;
}

INLINE uint32_t bit_at(const uint32_t *words, size_t index)
{
    return words[index / 32] >> index % 32 & 1;
}

INLINE uint32_t load_le16(const uint8_t *bytes)
{
    return bytes[0] | (uint32_t)bytes[1] << 8;
}

/* The unused bits that are set in the last byte of a vector of `bits` bits. */
INLINE unsigned unused_bits(uint8_t last, size_t bits)
{
    return last >> ((bits - 1) % 8 + 1);
}

/* A secret key is the seed, the pivots, g, the control bits and s. */
enum { PIVOTS_AT = MCELIECE_SEED_BYTES, GOPPA_AT = PIVOTS_AT + 8 };

INLINE size_t control_at(const mceliece_set *set)
{
    return GOPPA_AT + 2 * set->t;
}

INLINE size_t fallback_at(const mceliece_set *set)
{
    return control_at(set) + MCELIECE_CONTROL_BYTES(set->m);
}

/* field.c */

/* An element of the field, or an index into it. These share `work` with words. */
typedef uint16_t element __attribute__((may_alias));

/* 32 elements: word b has bit b of each. Words from m on are zero. */
typedef struct slice {
    uint32_t bit[MCELIECE_MAX_M];
} slice;

/* `product` may be either factor. */
void mceliece_multiply(size_t m, slice *product, const slice *a, const slice *b);
/* `polynomial` has t + 1 coefficients. */
void mceliece_evaluate(const mceliece_set *set, slice *values, const element *polynomial,
                       const slice *points);
/* 1 / g at the points. */
void mceliece_weights(const mceliece_set *set, slice *weights, const uint8_t *secret_key,
                      const slice *points);
/* Berlekamp-Massey on 2t elements. Gives t + 1 coefficients, and returns the recurrence's length.
 */
uint32_t mceliece_locator(const mceliece_set *set, element *locator, const element *sequence);
/* Writes the t low coefficients of the minimal polynomial of `beta`, as a secret key has them.
 * Returns a mask, set if its degree is below t. `work` has 4t words. */
uint32_t mceliece_minimal_polynomial(const mceliece_set *set, uint8_t *goppa, const element *beta,
                                     uint32_t *work);

/* network.c */

/* Sorts 2^m keys. `order` gets the place that each had. Returns a mask, set if two are equal. */
uint32_t mceliece_ordering(size_t m, element *order, uint32_t *keys);
/* Uses up `order`. `work` has 2^(m + 1) words. */
void mceliece_control_bits(size_t m, uint8_t *control, element *order, uint32_t *work);
/* All 2^m elements, in the support's order. */
void mceliece_support(size_t m, slice *support, const uint8_t *control);

/* sender.c */

void mceliece_session_key(const mceliece_set *set, const cthash_keccak *keccak,
                          uint8_t *shared_secret, uint8_t accepted, const uint8_t *vector,
                          const uint8_t *ciphertext);

#endif
